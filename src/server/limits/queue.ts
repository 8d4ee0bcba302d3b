import { LimitError, type Limits } from "../../core/limits.js";

/** Each kind of request queues apart, so that none can keep a quicker kind waiting. */
export const QUEUE_NAMES = ["verify", "batch", "search", "relay"] as const;
export type QueueName = (typeof QUEUE_NAMES)[number];

/** Runs a few requests at once, in order of arrival. One whose client leaves gives up its place there and then. */
export class Queue {
  readonly #limits: Limits;
  readonly #onDepth: (depth: number) => void;
  /** What starts each waiting request, and since when it has waited. */
  readonly #waiting = new Map<() => void, number>();
  #running = 0;

  constructor(limits: Limits, onDepth: (depth: number) => void) {
    this.#limits = limits;
    this.#onDepth = onDepth;
    onDepth(0);
  }

  requireRoom(): void {
    const { running, queue, queueSeconds } = this.#limits;
    if (this.#running < running) return;
    if (this.#waiting.size >= queue) {
      const message = `The queue is full: ${running} requests run, and ${queue} wait. Try again shortly.`;
      throw new LimitError("queue", message, { retryAfter: 1 });
    }
    // In a growing queue the last waits longer than the first has, and is better refused now than at the limit.
    const [since] = this.#waiting.values();
    if (since !== undefined && performance.now() - since > (1000 * queueSeconds) / 2) throw this.#tooSlow();
  }

  async run<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    signal.throwIfAborted();
    this.requireRoom();
    if (this.#running < this.#limits.running) this.#running++;
    else await this.#turn(signal);
    try {
      return await work();
    } finally {
      const [next] = this.#waiting.keys();
      if (next) next();
      else this.#running--;
    }
  }

  /** Resolves when a request that has ended hands its place on. */
  #turn(signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const end = (refusal?: unknown): void => {
        clearTimeout(timer);
        signal.removeEventListener("abort", leave);
        this.#waiting.delete(end);
        this.#onDepth(this.#waiting.size);
        if (refusal === undefined) resolve();
        else reject(refusal);
      };
      const leave = (): void => end(signal.reason);
      const timer = setTimeout(() => end(this.#tooSlow()), 1000 * this.#limits.queueSeconds);
      signal.addEventListener("abort", leave);
      this.#waiting.set(end, performance.now());
      this.#onDepth(this.#waiting.size);
    });
  }

  #tooSlow(): LimitError {
    const message = `The queue moves too slowly to start this request within ${this.#limits.queueSeconds} s. Try again shortly.`;
    return new LimitError("queueSeconds", message, { retryAfter: 1 });
  }
}
