// The PRM's side of the game. It accepts a step or rejects it, and earns 1 if it is right, else −1.
// In names, B counts steps.
import { mean, sum } from "../../../core/numbers.js";
import type { Random } from "../../../core/random.js";
import type { Round } from "../../../core/round-schema.js";
import type { PpoSettings } from "../../../python/ppo.js";
import { advantagesOf, type Choice, draw, logSoftmax, meanDiagnostics, ppoLoss } from "./ppo.js";

const ACCEPT = 1;

export interface Verdict extends Choice {
  readonly correct: boolean;
}

/** A loss, and its gradient by each step's logit. */
interface Loss {
  readonly loss: number;
  readonly slope_B: number[];
}

function actionsOf(logit: number): number[] {
  return [0, logit];
}

export function drawVerdicts(
  logit_B: readonly number[],
  reference_B: readonly number[],
  correct_B: readonly boolean[],
  random: Random,
): Verdict[] {
  const draw_B = logit_B.map((logit) => draw(actionsOf(logit), random));
  const advantage_B = advantagesOf(
    draw_B.map(({ action }, b) => ((action === ACCEPT) === correct_B[b] ? 1 : -1)),
  );
  return draw_B.map((drawn, b) => ({
    logReference_A: logSoftmax(actionsOf(reference_B[b] as number)),
    draws_G: [drawn],
    advantage_G: [advantage_B[b] as number],
    correct: correct_B[b] as boolean,
  }));
}

/** Reward alone would drive every score to 0 or 1. Cross-entropy keeps it a probability. */
export function verdictLoss(
  logit_B: readonly number[],
  verdict_B: readonly Verdict[],
  learning: PpoSettings,
): Loss & { report: Round["prm"] } {
  const terms = verdict_B.map((verdict, b) => {
    const logit_A = actionsOf(logit_B[b] as number);
    const [logReject, logAccept] = logSoftmax(logit_A) as [number, number];
    const ppo = ppoLoss(logit_A, verdict, learning);
    const slope = (ppo.gradient_A[ACCEPT] as number) + Math.exp(logAccept) - Number(verdict.correct);
    return { ...ppo, slope, crossEntropy: -(verdict.correct ? logAccept : logReject) };
  });
  const cross_entropy = mean(terms.map(({ crossEntropy }) => crossEntropy));
  return {
    loss: mean(terms.map(({ loss }) => loss)) + cross_entropy,
    slope_B: terms.map(({ slope }) => slope / terms.length),
    report: { ...meanDiagnostics(terms), cross_entropy },
  };
}

/** What a gap costs where another style raises a step's logit, and where it lowers it. Against 1 for cross-entropy. */
export interface Consistency {
  readonly rise: number;
  readonly fall: number;
}

/** The mean squared gap between each step's logit and the next, which is that step's in another style. */
export function consistencyLoss(logit_B: readonly number[], { rise, fall }: Consistency): Loss {
  // Each pair's gap is there twice.
  const terms = logit_B.map((_, b) => {
    const gap = (logit_B[b | 1] as number) - (logit_B[b & ~1] as number);
    const weight = (gap > 0 ? rise : fall) / logit_B.length;
    return { loss: weight * gap ** 2, slope: 4 * weight * (b % 2 ? gap : -gap) };
  });
  return { loss: sum(terms.map(({ loss }) => loss)), slope_B: terms.map(({ slope }) => slope) };
}
