import { setImmediate as nextTurn } from "node:timers/promises";

interface Alarm {
  readonly at: number;
  readonly ring: () => void;
}

/** A virtual clock. Once all the work is waiting for it, it jumps to the next moment that anything waits for. */
export class Clock {
  now = 0;
  readonly #alarms = new Set<Alarm>();
  readonly #held = new Set<Promise<unknown>>();

  async sleep(time: number, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    await new Promise<void>((resolve) => {
      const ring = (): void => {
        this.#alarms.delete(alarm);
        signal.removeEventListener("abort", ring);
        resolve();
      };
      const alarm = { at: this.now + time, ring };
      this.#alarms.add(alarm);
      signal.addEventListener("abort", ring);
    });
    signal.throwIfAborted();
  }

  /** Stands still during work that takes real time. */
  hold<T>(work: Promise<T>): Promise<T> {
    this.#held.add(work);
    return work.finally(() => this.#held.delete(work));
  }

  async run<T>(work: Promise<T>): Promise<T> {
    let isDone = false;
    void Promise.allSettled([work]).then(() => {
      isDone = true;
    });
    for (await nextTurn(); !isDone; await nextTurn()) {
      if (this.#held.size > 0) await Promise.allSettled(this.#held);
      else this.#advance();
    }
    return work;
  }

  #advance(): void {
    const [next] = [...this.#alarms].sort((a, b) => a.at - b.at);
    this.now = next?.at ?? this.now;
    next?.ring();
  }
}
