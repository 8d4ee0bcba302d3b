import { PULSE_MS } from "./protocol.js";

/** A pack of 256 tokens is about 4 TFLOP for a 7B model, which is a minute or two on a few CPU cores. */
export const STALL_SECONDS = 300;
/** The pulse does not wait for the graph, so this need not grow with the model. */
const FROZEN_SECONDS = 15;
const FAINT_SECONDS = 3;
/** Reading the weights is one long call, and a disk may be slow. */
const LOADING_FACTOR = 10;

export type Activity = "loading" | "scoring" | "idle";

/**
 * Tells a stuck process from a slow one. It counts its own ticks and not the clock's, so that no time in which this
 * process was itself suspended or blocked is held against the other.
 */
export class Watchdog {
  readonly #timer: NodeJS.Timeout;
  #secondsWithoutPulse = 0;
  #secondsWithoutProgress = 0;

  constructor(stallSeconds: number, activity: () => Activity, onStuck: (reason: string) => void) {
    const tick = PULSE_MS / 1000;
    const frozenSeconds = Math.min(FROZEN_SECONDS, stallSeconds);
    this.#timer = setInterval(() => {
      const now = activity();
      const limit = now === "loading" ? LOADING_FACTOR * stallSeconds : stallSeconds;
      this.#secondsWithoutProgress = now === "idle" ? 0 : this.#secondsWithoutProgress + tick;
      // Loading a native library can hold up every thread.
      if (now !== "loading") this.#secondsWithoutPulse += tick;

      if (this.#secondsWithoutPulse > frozenSeconds) onStuck(`it was frozen for ${frozenSeconds} s`);
      else if (this.#secondsWithoutProgress > limit)
        onStuck(`it made no progress for ${limit} s; if the model is that slow, raise --prm-stall-seconds`);
    }, PULSE_MS).unref();
  }

  /** False well before the process is given up. */
  get hasPulse(): boolean {
    return this.#secondsWithoutPulse <= FAINT_SECONDS;
  }

  pulse(): void {
    this.#secondsWithoutPulse = 0;
  }

  progress(): void {
    this.#secondsWithoutProgress = 0;
    this.pulse();
  }

  stop(): void {
    clearInterval(this.#timer);
  }
}
