import { when } from "./signals.ts";
import { scan } from "./audit.ts";

/** The samples are as large as the page, so a visitor who leaves at once does not fetch them. */
const ENGAGED_AFTER_MS = 15_000;

export async function workOffline(): Promise<void> {
  // Plain HTTP and some private windows have no service workers. The page then needs its host.
  const registration = await navigator.serviceWorker?.register("./service-worker.js").catch(() => undefined);
  if (!registration) return;
  const stayed = new Promise((resolve) => setTimeout(resolve, ENGAGED_AFTER_MS));
  await Promise.race([stayed, when(() => scan.value === "finished")]);
  (await navigator.serviceWorker.ready).active?.postMessage("keep-samples");
}

/** Whether all of Python is kept, after the request. It never resolves where no service worker starts. */
export async function askForPython(request: "has-python" | "keep-python"): Promise<boolean | undefined> {
  const worker = (await navigator.serviceWorker?.ready)?.active;
  if (!worker) return undefined;
  const { port1: answers, port2 } = new MessageChannel();
  worker.postMessage(request, [port2]);
  return new Promise((resolve) => {
    answers.addEventListener("message", ({ data }) => resolve(data === true));
    answers.start();
  });
}
