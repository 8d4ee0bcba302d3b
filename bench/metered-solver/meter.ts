import type { Visit } from "./model.js";

/** What one search cost the solver. */
export interface Cost {
  /** All that were produced, whether or not the client waited for them. */
  outputTokens: number;
  /** An estimate. */
  promptTokens: number;
}

export class Meter {
  readonly cost: Cost = { outputTokens: 0, promptTokens: 0 };
  readonly #visits = new Map<string, number>();

  readonly visit: Visit = (place) => {
    const before = this.#visits.get(place) ?? 0;
    this.#visits.set(place, before + 1);
    return before;
  };
}
