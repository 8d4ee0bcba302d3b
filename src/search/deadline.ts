import { setMaxListeners } from "node:events";
import type { SolveRequest } from "../core/solve-schema.js";

/** A longer limit, such as a server's own, is a backstop that no search is expected to reach. */
const AMPLE_SECONDS = 900;

export function mayRunOut({ budget }: SolveRequest): boolean {
  return (budget?.max_seconds ?? Infinity) <= AMPLE_SECONDS;
}

/** The time that one search may take: until it is done, its caller leaves or its seconds run out. */
export class Deadline {
  readonly signal: AbortSignal;
  passed = false;
  readonly #controller = new AbortController();
  readonly #caller: AbortSignal;
  readonly #timer: NodeJS.Timeout | undefined;
  readonly #follow = () => this.#controller.abort(this.#caller.reason);

  constructor(caller: AbortSignal, seconds: number | undefined) {
    caller.throwIfAborted();
    this.signal = this.#controller.signal;
    // Every call in flight listens, and there may be hundreds.
    setMaxListeners(0, this.signal);
    this.#caller = caller;
    caller.addEventListener("abort", this.#follow);
    if (seconds === undefined) return;
    this.#timer = setTimeout(() => {
      this.passed = true;
      this.#controller.abort(new DOMException("budget.max_seconds has passed.", "TimeoutError"));
    }, seconds * 1000);
  }

  /** The work's result, or null once time is up, even if the work ignores the signal. Throws if the caller left. */
  async within<T>(work: Promise<T>): Promise<T | null> {
    const aborted = new Promise<null>((resolve) => {
      if (this.signal.aborted) resolve(null);
      this.signal.addEventListener("abort", () => resolve(null), { once: true });
    });
    const result = await Promise.race([work, aborted]).catch((error: unknown) => {
      if (this.signal.aborted) return null;
      throw error;
    });
    this.#caller.throwIfAborted();
    return result;
  }

  /** Cancels whatever still runs. */
  close(): void {
    clearTimeout(this.#timer);
    this.#caller.removeEventListener("abort", this.#follow);
    this.#controller.abort();
  }
}

/** Waits for the work, but no longer than `milliseconds`. */
export function atMost(milliseconds: number, work: Promise<void>): Promise<void> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, milliseconds);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
