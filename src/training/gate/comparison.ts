import type { SuiteResult } from "../../core/gate-schema.js";
import type { Verifier } from "../../core/verifier.js";
import type { LabelledSolution } from "../../data/labelled.js";
import { familyOf } from "../../data/problem-key.js";
import { bootstrap, type Estimator } from "../../eval/bootstrap.js";
import { type Judged, scoreSolutions } from "../../eval/steps/scored.js";
import type { HeldOut } from "./held-out.js";

const CONCURRENCY = 8;

export interface GatedPrm {
  readonly verifier: Verifier;
  readonly threshold: number;
}

export interface Comparison {
  readonly live: GatedPrm;
  readonly candidate: GatedPrm;
  readonly heldOut: HeldOut;
  readonly seed: number;
}

/** Gives no results where it does not apply. */
export type Suite = (comparison: Comparison, signal: AbortSignal) => Promise<SuiteResult[]>;

/** What one PRM made of a set of solutions. */
export interface ScoredSet {
  readonly rows: readonly Judged[];
  readonly threshold: number;
}

export interface Paired {
  readonly live: ScoredSet;
  readonly candidate: ScoredSet;
  readonly estimate: Estimator;
}

export async function scoreBoth(
  comparison: Comparison,
  solutions: readonly LabelledSolution[],
  signal: AbortSignal,
): Promise<Paired> {
  const scoredBy = async ({ verifier, threshold }: GatedPrm): Promise<ScoredSet> => ({
    rows: await scoreSolutions(solutions, verifier, { concurrency: CONCURRENCY }, signal),
    threshold,
  });
  return {
    live: await scoredBy(comparison.live),
    candidate: await scoredBy(comparison.candidate),
    estimate: bootstrap(solutions.map(familyOf), comparison.seed),
  };
}
