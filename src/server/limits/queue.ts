import { LimitError, type Limits } from "../../core/limits.js";

/** Batches and searches hold their places for long, so they queue apart and cannot keep a verification from the PRM. */
export const QUEUE_NAMES = ["verify", "batch", "search"] as const;
export type QueueName = (typeof QUEUE_NAMES)[number];

/** Runs a few requests at once, in order of arrival. One whose client leaves gives up its place there and then. */
export class Queue {
  readonly #limits: Limits;
  readonly #onDepth: (depth: number) => void;
  readonly #waiting = new Set<() => void>();
  #running = 0;

  constructor(limits: Limits, onDepth: (depth: number) => void) {
    this.#limits = limits;
    this.#onDepth = onDepth;
    onDepth(0);
  }

  requireRoom(): void {
    const { running, queue } = this.#limits;
    if (this.#running < running || this.#waiting.size < queue) return;
    const message = `The queue is full: ${running} requests run, and ${queue} wait. Try again shortly.`;
    throw new LimitError("queue", message, { retryAfter: 1 });
  }

  async run<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    signal.throwIfAborted();
    this.requireRoom();
    if (this.#running < this.#limits.running) this.#running++;
    else await this.#turn(signal);
    try {
      return await work();
    } finally {
      const [next] = this.#waiting;
      if (next) next();
      else this.#running--;
    }
  }

  /** Resolves when a request that has ended hands its place on. */
  #turn(signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const end = (): void => {
        signal.removeEventListener("abort", end);
        this.#waiting.delete(end);
        this.#onDepth(this.#waiting.size);
        if (signal.aborted) reject(signal.reason);
        else resolve();
      };
      signal.addEventListener("abort", end);
      this.#waiting.add(end);
      this.#onDepth(this.#waiting.size);
    });
  }
}
