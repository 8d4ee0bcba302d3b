import type { Aggregate } from "../core/verify-schema.js";
import type { Placement } from "./ppo.js";

/** A wrong solution, cut where the tokens go. */
export interface Target {
  readonly before: readonly number[];
  readonly after: readonly number[];
  /** Where in `after` each step ends. */
  readonly read_at: readonly number[];
  /** A step's logit is its offset plus `network_weight` times the network's. */
  readonly offsets: readonly number[];
}

export interface TokenVerbs {
  /** `source` is a Stepwise model folder. */
  "tokens.load"(request: { source: string } & Placement): { device: string };
  /** The likeliest tokens from the start of the run to its end, as indexes into `vocabulary`. */
  "tokens.optimise"(request: {
    targets: readonly Target[];
    vocabulary: readonly number[];
    size: number;
    network_weight: number;
    aggregate: Aggregate;
    iterations: number;
    seconds: number;
  }): { checks: { iteration: number; logit: number; tokens: number[] }[] };
}
