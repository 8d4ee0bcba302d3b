import type { SuiteResult } from "../../core/gate-schema.js";
import type { Verifier } from "../../core/verifier.js";
import type { LabelledSolution } from "../../data/labelled.js";
import { familyOf } from "../../data/problem-key.js";
import { bootstrap, type Estimator } from "../../eval/bootstrap.js";
import { scoreSolutions } from "../../eval/steps/score.js";
import type { Judged } from "../../eval/steps/scored.js";
import type { HeldOut } from "./held-out.js";

const CONCURRENCY = 8;

export interface Contestant {
  readonly verifier: Verifier;
  readonly threshold: number;
}

export interface Trial {
  readonly live: Contestant;
  readonly candidate: Contestant;
  readonly heldOut: HeldOut;
  readonly seed: number;
}

/** Gives no results where it does not apply. */
export type Suite = (trial: Trial, signal: AbortSignal) => Promise<SuiteResult[]>;

/** What one PRM made of a set of solutions. */
export interface Marks {
  readonly rows: readonly Judged[];
  readonly threshold: number;
}

export interface Paired {
  readonly live: Marks;
  readonly candidate: Marks;
  readonly estimate: Estimator;
}

export async function scoreBoth(
  trial: Trial,
  solutions: readonly LabelledSolution[],
  signal: AbortSignal,
): Promise<Paired> {
  const mark = async ({ verifier, threshold }: Contestant): Promise<Marks> => ({
    rows: await scoreSolutions(solutions, verifier, { concurrency: CONCURRENCY }, signal),
    threshold,
  });
  return {
    live: await mark(trial.live),
    candidate: await mark(trial.candidate),
    estimate: bootstrap(solutions.map(familyOf), trial.seed),
  };
}
