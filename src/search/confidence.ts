import { countsOf, logit, mean, sigmoid, sum } from "../core/numbers.js";
import type { SolveCandidate, SolveResult } from "../core/solve-schema.js";
import { tally } from "./select.js";

type Outcome = Pick<SolveResult, "candidates" | "selected" | "score" | "threshold" | "verdict">;

/** A logistic model of whether the answer is right. `npm run bench -- votes --split tune` gives these. */
const WEIGHTS = { backing: 2.88, dissent: -1.6, margin: 0.47 };
const BIAS = -1.89;

/** In logits. Past these a PRM is no more to be believed, and a refutation says all that it can. */
const [LOWEST_MARGIN, HIGHEST_MARGIN] = [-6, 2];

/** Samples that share a slip agree, so their number says little. */
const MOST_IF_REFUTED = 0.5;

export type Signs = Record<keyof typeof WEIGHTS, number>;

/** The chance that the winner's answer is right. */
export function confidenceOf(outcome: Outcome): number {
  const signs = signsOf(outcome);
  if (!signs) return 0;
  const { backing, dissent, margin } = WEIGHTS;
  const chance = sigmoid(BIAS + backing * signs.backing + dissent * signs.dissent + margin * signs.margin);
  return outcome.verdict === "refuted" ? Math.min(chance, MOST_IF_REFUTED) : chance;
}

/** What confidence is judged by. Null where there is no answer. */
export function signsOf({ candidates, selected, score, threshold }: Outcome): Signs | null {
  const groups = tally(candidates);
  const winner = groups.find(({ entries }) => entries.some(({ index }) => index === selected));
  if (!winner) return null;
  const shares = independence(candidates);
  const backing = sum(winner.entries.map(({ index, weight }) => weight * (shares[index] ?? 0)));
  const others = groups.filter((group) => group !== winner).flatMap(({ entries }) => entries);
  // Measured from the threshold, so that PRMs of other scales read much the same.
  const margin = score === null || threshold === null ? 0 : logit(score) - logit(threshold);
  return {
    backing: Math.log1p(backing),
    dissent: Math.log1p(sum(others.map(({ index }) => shares[index] ?? 0))),
    margin: Math.min(Math.max(margin, LOWEST_MARGIN), HIGHEST_MARGIN),
  };
}

/** How much of a sample each candidate is: a node that several pass through is shared out among them. */
function independence(candidates: readonly SolveCandidate[]): number[] {
  const ways = candidates.map(({ node }) =>
    node.split(".").map((_, at, parts) => parts.slice(0, at + 1).join(".")),
  );
  const users = countsOf(ways.flat());
  return ways.map((way) => mean(way.map((id) => 1 / (users.get(id) ?? 1))));
}
