import type { Limit } from "../core/turns.js";

/** Starts `n` samples. Each has its own signal, so that hundreds of listeners do not pile up on the caller's. */
export function startSamples<T>(
  { n, seed }: { n: number; seed?: number },
  signal: AbortSignal,
  sample: (seed: number | undefined, signal: AbortSignal) => Promise<T>,
): Promise<T>[] {
  return Array.from({ length: n }, (_, index) => sample(offsetSeed(seed, index), AbortSignal.any([signal])));
}

/** Seeds wrap into 31 bits: servers refuse larger ones, and llama.cpp reads -1 as "random". */
export function offsetSeed(seed: number | undefined, offset: number): number | undefined {
  return seed === undefined ? undefined : (seed + offset) & 0x7fffffff;
}

/** Stops waiting at an abort. The work itself goes on. */
export function abortable<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    else signal.addEventListener("abort", abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** Queues a task. An abort ends the wait at once, but a task that has started is left to report what it spent. */
export async function inTurn<T>(limit: Limit, signal: AbortSignal, task: () => Promise<T>): Promise<T> {
  let started = false;
  const result = limit(() => {
    signal.throwIfAborted();
    started = true;
    return task();
  });
  return abortable(result, signal).catch((error) => (started ? result : Promise.reject(error)));
}

/** A value that is loaded on first use and shared by all callers. After a failure, the next caller tries again. */
export class Lazy<T> {
  readonly #load: () => Promise<T>;
  #value: Promise<T> | undefined;

  constructor(load: () => Promise<T>) {
    this.#load = load;
  }

  async get(signal: AbortSignal): Promise<T> {
    signal.throwIfAborted();
    this.#value ??= this.#load().catch((error) => {
      this.#value = undefined;
      throw error;
    });
    return abortable(this.#value, signal);
  }

  /** Waits for a load that is under way, and starts none. */
  async ifLoaded(): Promise<T | undefined> {
    return this.#value?.catch(() => undefined);
  }
}
