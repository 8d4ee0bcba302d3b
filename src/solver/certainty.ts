import { mean } from "../core/numbers.js";

/** DeepConf (arXiv 2508.15260) reads 20. Some providers give no more than 5, and 20 make a stream four times as heavy. */
export const TOP_LOGPROBS = 5;
/** Servers write -9999 for a token that cannot be drawn, and one such would outweigh a whole window. */
const LEAST_LOGPROB = -50;

/** DeepConf's token confidence. It is high where the likeliest token leaves the others little chance. */
export function tokenCertainty(topLogprobs: readonly number[]): number {
  return -mean(topLogprobs.map((logprob) => Math.max(logprob, LEAST_LOGPROB)));
}

/** Follows DeepConf's lowest group confidence: the least mean certainty of any `window` tokens in a row. */
export class Certainty {
  readonly tokens: number[] = [];
  readonly #window: number;
  #sum = 0;
  #lowest = Number.POSITIVE_INFINITY;

  constructor(window: number) {
    this.#window = window;
  }

  add(certainty: number): void {
    const count = this.tokens.push(certainty);
    this.#sum += certainty - (count > this.#window ? (this.tokens[count - 1 - this.#window] ?? 0) : 0);
    if (count >= this.#window) this.#lowest = Math.min(this.#lowest, this.#sum / this.#window);
  }

  /** Never before a whole window is written, as the mean of fewer tokens may yet rise. */
  isBelow(least = 0): boolean {
    return this.#lowest < least;
  }

  /** Of a sample that is shorter than the window, its mean. */
  get lowest(): number {
    return this.tokens.length < this.#window ? this.#sum / this.tokens.length : this.#lowest;
  }
}

export function lowestCertainty(certainties: readonly number[] = [], window: number): number | undefined {
  const certainty = new Certainty(window);
  for (const each of certainties) certainty.add(each);
  return certainties.length > 0 ? certainty.lowest : undefined;
}
