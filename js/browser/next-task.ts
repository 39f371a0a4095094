let pending: Promise<void> | undefined;
let channel: MessageChannel | undefined;

/** Resolves in a later task of the event loop. A timer would do, but a hidden tab gets only one a second. */
export function nextTask(): Promise<void> {
  return (pending ??= new Promise((resolve) => {
    const { port1, port2 } = (channel ??= new MessageChannel());
    const wake = (): void => {
      pending = undefined;
      resolve();
    };
    port1.addEventListener("message", wake, { once: true });
    port1.start();
    port2.postMessage(null);
  }));
}
