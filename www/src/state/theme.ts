import { effect, signal } from "@preact/signals";

const STORAGE_KEY = "batchlens-theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

/** Browsers that block storage throw on any use of it. The choice then lasts until the tab closes. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

function preferred(): boolean {
  const chosen = withStorage((storage) => storage.getItem(STORAGE_KEY));
  return chosen ? chosen === "dark" : systemIsDark.matches;
}

export const dark = signal(preferred());

export function toggleTheme(): void {
  dark.value = !dark.value;
  withStorage((storage) =>
    dark.value === systemIsDark.matches
      ? storage.removeItem(STORAGE_KEY)
      : storage.setItem(STORAGE_KEY, dark.value ? "dark" : "light"),
  );
}

systemIsDark.addEventListener("change", () => (dark.value = preferred()));
effect(() => {
  document.documentElement.dataset.theme = dark.value ? "dark" : "light";
});
