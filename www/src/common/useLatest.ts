import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "./text.ts";

export interface Answer<T> {
  value?: T;
  problem?: string;
  /** Whether this answers an earlier question, or none yet. */
  stale: boolean;
}

/**
 * The latest answer to a question that changes with `inputs`. One question is out at a time and only
 * the newest waits behind it, so fast scrolling or typing never builds a queue in the worker.
 */
export function useLatest<T>(ask: () => Promise<T>, inputs: unknown[]): Answer<T> {
  const [answer, setAnswer] = useState<{ value?: T; problem?: string; inputs?: unknown[] }>({});
  const queue = useRef<{ busy: boolean; next?: { ask(): Promise<T>; inputs: unknown[] } }>({ busy: false }).current;

  async function drain(): Promise<void> {
    queue.busy = true;
    while (queue.next) {
      const question = queue.next;
      queue.next = undefined;
      try {
        setAnswer({ value: await question.ask(), inputs: question.inputs });
      } catch (error) {
        if (!queue.next) setAnswer({ problem: messageOf(error), inputs: question.inputs });
      }
    }
    queue.busy = false;
  }

  useEffect(() => {
    queue.next = { ask, inputs };
    if (!queue.busy) void drain();
    return () => {
      queue.next = undefined;
    };
  }, inputs);
  const stale = !answer.inputs?.every((input, index) => Object.is(input, inputs[index]));
  return { value: answer.value, problem: answer.problem, stale };
}
