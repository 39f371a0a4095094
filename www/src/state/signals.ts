import { effect } from "@preact/signals";

/** Resolves once a condition on signals holds. */
export async function when(holds: () => boolean): Promise<void> {
  let stop: (() => void) | undefined;
  await new Promise<void>((resolve) => {
    stop = effect(() => {
      if (holds()) resolve();
    });
  });
  stop?.();
}
