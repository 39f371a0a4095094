import { startCoreWorker } from "./core-worker.ts";
import type { ExportKind, Session, Trace } from "./generated/core.js";
import type { Arguments, MethodName, Result } from "./rpc.ts";

/** The core's Session, which lives in a worker of its own. Calls run in the order in which they are made. */
export class SessionClient {
  readonly #worker = startCoreWorker((event) => typeof event === "object" && this.#takeText?.(event.text));
  #takeText: ((text: string) => void) | undefined;

  constructor() {
    // A failure to start reaches whoever calls.
    this.#worker.catch(() => {});
  }

  async call<Name extends MethodName<Session>>(
    method: Name,
    ...args: Arguments<Session[Name]>
  ): Promise<Result<Session[Name]>> {
    return (await (await this.#worker).call("callSession", method, args)) as Result<Session[Name]>;
  }

  /** As a Blob, so that a large export never passes through the main thread's memory. */
  async export(kind: ExportKind): Promise<Blob> {
    return (await this.#worker).call("export", kind);
  }

  /** Hands over the latest report as JSON, a piece at a time. */
  async writeJson(trace: Trace | undefined, take: (text: string) => void): Promise<void> {
    this.#takeText = take;
    await (await this.#worker).call("writeJson", JSON.stringify(trace));
  }

  close(reason?: unknown): void {
    this.#worker.then(
      (worker) => worker.close(reason),
      () => {},
    );
  }
}
