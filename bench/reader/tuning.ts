import { logit } from "../../src/core/numbers.js";
import { measure } from "../../src/eval/statistic.js";
import { meanF1 } from "../../src/eval/steps/first-error.js";
import type { Judged } from "../../src/eval/steps/scored.js";
import { bestThreshold, sweep } from "../../src/eval/steps/threshold.js";
import { type EvidenceHead, roundedWeight } from "../../src/prm/evidence-head.js";
import type { Recipe } from "../../src/prm/recipe.js";
import { StepVerifier } from "../../src/prm/step-verifier.js";
import type { Group } from "./samples.js";
import { verifyAll } from "./verified.js";

/**
 * A long step claims more, and so is wrong more often. Training data that sets right steps beside wrong ones of the
 * same length cannot show that. These are in logits for each e-fold of a step's length. More would let most short
 * wrong steps pass.
 */
const LENGTH_PENALTIES = [0, 0.25];
/** The logarithm of the length that no penalty moves. */
const USUAL_LENGTH = 5;

/** The PRM with the length penalty and the bias that give the best F1 on `rows`, at a threshold of 0.5. */
export async function tuned(
  recipe: Recipe & { readonly head: EvidenceHead },
  rows: readonly Group[],
  penalties: readonly number[] = LENGTH_PENALTIES,
): Promise<StepVerifier> {
  const { head } = recipe;
  const moved = (penalty: number, shift: number): StepVerifier => {
    const bias = roundedWeight(head.bias + USUAL_LENGTH * penalty + shift);
    const weights = { ...head.weights, length: roundedWeight((head.weights.length ?? 0) - penalty) };
    return new StepVerifier({ ...recipe, threshold: 0.5, head: { ...head, bias, weights } });
  };
  let best = { f1: -1, verifier: moved(0, 0) };
  for (const penalty of penalties) {
    const judged = pooled((await verifyAll(moved(penalty, 0), rows)).flat());
    const threshold = thresholdFor(judged);
    const f1 = measure(meanF1(judged, threshold));
    if (f1 > best.f1) best = { f1, verifier: moved(penalty, -logit(threshold)) };
  }
  return best.verifier;
}

export function thresholdFor(rows: readonly Judged[]): number {
  return bestThreshold(sweep((threshold) => meanF1(pooled(rows), threshold)));
}

/** The harder splits have too few rows for a say of their own. */
function pooled(rows: readonly Judged[]): Judged[] {
  return rows.map((row) => ({ ...row, split: "all" }));
}
