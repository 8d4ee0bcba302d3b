import type { RecipeSettings } from "../../recipe.js";

/** `threshold` is 0.5 by default, and `aggregate` is `min`. */
export interface RemoteSettings extends Partial<Omit<RecipeSettings, "plain">> {
  /** The base URL, ending in `/v1`. */
  readonly url: string;
  readonly model: string;
  readonly key?: string;
  /** The most calls in flight: 16 by default. */
  readonly concurrency?: number;
  /** For `vllm`: patterns that hold `{problem}` and `{step}`. What follows `{step}` is the marker. Qwen's by default. */
  readonly template?: { readonly problem: string; readonly step: string };
  /** For a judge: score by the share of this many sampled verdicts, and not from logprobs. */
  readonly votes?: number;
  /** For a judge: the most output tokens in one reply. */
  readonly maxTokens?: number;
  /** For `judge`: whether it writes a critique before its verdict, as it does by default. */
  readonly critique?: boolean;
}

/** What messages call the server. */
export const ROLE = "PRM";
export const DEFAULT_CONCURRENCY = 16;
/** Further tries after a failure that may pass. */
export const RETRIES = 2;
export const TIMEOUT_MS = 300_000;
