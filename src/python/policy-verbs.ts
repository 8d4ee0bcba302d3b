import type { Diagnostics, Placement, PpoSettings } from "./ppo.js";

type Ids = readonly number[];

export interface PolicyDescription {
  /** The text of a `tokenizer.json`. */
  readonly tokenizer: string;
  /** What goes around a user's text: the chat template, or a plain frame for a model that has none. */
  readonly frame: { readonly before: Ids; readonly after: Ids };
  /** The tokens that end a reply. */
  readonly stop: Ids;
  readonly context_length: number | null;
  readonly device: string;
}

export interface PolicyVerbs {
  /** `source` is a causal language model's hub name or folder. Code that comes with it is never run. */
  "language_policy.load"(
    request: { source: string; learning: PpoSettings; light?: boolean } & Placement,
  ): PolicyDescription;
  /** `n` completions of each prompt. One that was not cut off ends with its stop token. */
  "language_policy.sample"(request: {
    prompts: readonly Ids[];
    n: number;
    max_tokens: number;
    temperature: number;
    stop: Ids;
  }): { completions: number[][][] };
  /** One reward for each completion last sampled. */
  "language_policy.update"(request: { rewards: readonly (readonly (number | null)[])[] }): Diagnostics;
  /** One supervised step, and one loss, for each example that there is time for. */
  "language_policy.imitate"(request: {
    examples: readonly { prompt: Ids; completions: readonly Ids[] }[];
    learning_rate: number;
    seconds: number;
  }): { losses: number[] };
}
