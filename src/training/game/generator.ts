import type { ReferenceSolution } from "../../data/injector/rewrite.js";
import type { Diagnostics } from "../../python/ppo.js";

/** The kind of an attempt that a solver wrote. */
export const SAMPLED = "sampled";

/** A generator's try at making one step wrong. Whether it is wrong is for the oracle to say. */
export interface Attempt {
  readonly reference: ReferenceSolution;
  /** The step that was rewritten. */
  readonly at: number;
  /** The reference steps before `at`, the new step, and then any that carry its error on. */
  readonly steps: readonly string[];
  /** What was changed, for reports. */
  readonly kind: string;
}

/** The player that writes errors. */
export interface Generator {
  /** How many solutions it takes in one update, and how many attempts it makes on each. */
  readonly batch: { readonly solutions: number; readonly attempts: number };
  canPlay(reference: ReferenceSolution): boolean;
  /** A list of attempts for each solution, which must be one that it can play on. */
  propose(references: readonly ReferenceSolution[], signal: AbortSignal): Promise<Attempt[][]>;
  /** One update, from the rewards of the attempts last proposed. */
  learn(rewards: readonly (readonly number[])[], signal: AbortSignal): Promise<Diagnostics>;
  close?(): Promise<void>;
}
