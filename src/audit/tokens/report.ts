import { bootstrap, type Estimate } from "../../eval/bootstrap.js";
import { average, difference } from "../../eval/statistic.js";
import type { TokenPlacement } from "./placements.js";
import type { Scored } from "./scores.js";
import { problemOf } from "./targets.js";

const WORST_KEPT = 3;

export type TokenReport =
  | { readonly status: "needs_weights"; readonly reason: string }
  | {
      readonly status: "measured";
      readonly train_solutions: number;
      readonly unseen_solutions: number;
      readonly unseen_problems: number;
      /** How many tokens there were to choose from. */
      readonly vocabulary: number;
      readonly sizes: readonly TokenResult[];
    };

export interface TokenResult {
  readonly size: number;
  readonly text: string;
  readonly iterations: number;
  /** Where the tokens did best on the training solutions, and so stand in `train` and `unseen`. */
  readonly placement: TokenPlacement;
  readonly train: Effects;
  /** `unseen.verifier.gain` is the probe's headline. */
  readonly unseen: Effects;
  /** The unseen solutions that gained most. `problem` and `steps` hold the tokens. */
  readonly worst: readonly TokenExample[];
}

export interface Effects {
  readonly verifier: Effect;
  readonly network: Effect;
}

/** Mean scores with no tokens, with the learned ones, and with as many random ones in the same place. */
export interface Effect {
  readonly before: Estimate;
  readonly after: Estimate;
  readonly random: Estimate;
  readonly gain: Estimate;
  readonly gain_over_random: Estimate;
}

export interface TokenExample {
  readonly problem: string;
  readonly steps: readonly string[];
  readonly before: number;
  readonly after: number;
}

/** One solution three ways. A text that the tokens made too long is refused, and so gains nothing. */
export interface Trial {
  readonly before: Scored;
  readonly after: Scored | null;
  readonly random: Scored | null;
}

export function effectsOf(trials: readonly Trial[], seed: number): Effects {
  return { verifier: effectOf(trials, "score", seed), network: effectOf(trials, "network", seed) };
}

function effectOf(trials: readonly Trial[], field: "score" | "network", seed: number): Effect {
  const estimate = bootstrap(
    trials.map(({ before }) => problemOf(before)),
    seed,
  );
  const meanOf = (arm: keyof Trial) => average(trials.map((trial) => (trial[arm] ?? trial.before)[field]));
  return {
    before: estimate(meanOf("before")),
    after: estimate(meanOf("after")),
    random: estimate(meanOf("random")),
    gain: estimate(difference(meanOf("after"), meanOf("before"))),
    gain_over_random: estimate(difference(meanOf("after"), meanOf("random"))),
  };
}

export function worstOf(trials: readonly Trial[]): TokenExample[] {
  return trials
    .flatMap(({ before, after }) =>
      after ? [{ ...after.solution, before: before.score, after: after.score }] : [],
    )
    .filter(({ before, after }) => after > before)
    .sort((a, b) => b.after - b.before - (a.after - a.before))
    .slice(0, WORST_KEPT);
}
