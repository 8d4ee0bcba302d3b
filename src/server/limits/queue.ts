import { AsyncResource } from "node:async_hooks";
import PQueue from "p-queue";
import { LimitError, type Limits } from "../../core/limits.js";

/** Each kind of request queues apart, so that none can keep a quicker kind waiting. */
export const QUEUE_NAMES = ["verify", "batch", "search", "relay"] as const;
export type QueueName = (typeof QUEUE_NAMES)[number];

/** Runs a few requests at once, in order of arrival. One whose client leaves gives up its place there and then. */
export class Queue {
  readonly #limits: Limits;
  readonly #onDepth: (depth: number) => void;
  readonly #queue: PQueue;
  /** What ends each wait, and since when it has lasted. */
  readonly #waits = new Map<AbortController, number>();

  constructor(limits: Limits, onDepth: (depth: number) => void) {
    this.#limits = limits;
    this.#onDepth = onDepth;
    this.#queue = new PQueue({ concurrency: limits.running });
    onDepth(0);
  }

  requireRoom(): void {
    const { running, queue, queueSeconds } = this.#limits;
    if (this.#queue.pending < running) return;
    if (this.#queue.size >= queue) {
      const message = `The queue is full: ${running} requests run, and ${queue} wait. Try again shortly.`;
      throw new LimitError("queue", message, { retryAfter: 1 });
    }
    // In a growing queue the last waits longer than the first has, and is better refused now than at the limit.
    const [since] = this.#waits.values();
    if (since !== undefined && performance.now() - since > (1000 * queueSeconds) / 2) throw this.#tooSlow();
  }

  async run<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    signal.throwIfAborted();
    this.requireRoom();
    if (this.#queue.pending < this.#limits.running) return this.#queue.add(work);

    // Given `signal` itself, the queue would free a running request's place before its work had stopped.
    const wait = new AbortController();
    const leave = (): void => wait.abort(signal.reason);
    const timer = setTimeout(() => wait.abort(this.#tooSlow()), 1000 * this.#limits.queueSeconds);
    const endWait = (): void => {
      clearTimeout(timer);
      signal.removeEventListener("abort", leave);
      if (this.#waits.delete(wait)) this.#onDepth(this.#waits.size);
    };
    signal.addEventListener("abort", leave);
    this.#onDepth(this.#waits.set(wait, performance.now()).size);
    // Unbound, it would run as the caller whose place it takes.
    const start = AsyncResource.bind(() => {
      endWait();
      return work();
    });
    return this.#queue.add(start, { signal: wait.signal }).finally(endWait);
  }

  #tooSlow(): LimitError {
    const message = `The queue moves too slowly to start this request within ${this.#limits.queueSeconds} s. Try again shortly.`;
    return new LimitError("queueSeconds", message, { retryAfter: 1 });
  }
}
