import type { Visit } from "./model.js";

/** What one search cost the solver. */
export interface Cost {
  calls: number;
  /** All that were produced, whether or not the client waited for them. */
  outputTokens: number;
  promptTokens: number;
  /** Those that a perfect prefix cache, empty when the search began, would still have had to compute. */
  uncachedPromptTokens: number;
}

type Trie = Map<string, Trie>;

export class Meter {
  readonly cost: Cost = { calls: 0, outputTokens: 0, promptTokens: 0, uncachedPromptTokens: 0 };
  readonly #computed: Trie = new Map();
  readonly #visits = new Map<string, number>();

  readonly visit: Visit = (place) => {
    const before = this.#visits.get(place) ?? 0;
    this.#visits.set(place, before + 1);
    return before;
  };

  /** Charges a call's prompt, and returns what charges each token of its reply. */
  call(prompt: readonly string[]): (token: string) => void {
    let node = this.#computed;
    const advance = (token: string): void => {
      const next: Trie = node.get(token) ?? new Map();
      node.set(token, next);
      node = next;
    };
    this.cost.calls++;
    this.cost.promptTokens += prompt.length;
    for (const token of prompt) {
      if (!node.has(token)) this.cost.uncachedPromptTokens++;
      advance(token);
    }
    return (token) => {
      this.cost.outputTokens++;
      advance(token);
    };
  }
}
