import { sum } from "../../core/numbers.js";
import { readAnchors } from "../../data/anchors.js";
import { average, ratio } from "../../eval/statistic.js";
import { namesFirstError } from "../../eval/steps/first-error.js";
import type { Judged } from "../../eval/steps/scored.js";
import { type ScoredSet, type Suite, scoreBoth } from "./comparison.js";
import { stepAuroc } from "./held-out-suite.js";
import { atMost, compare, type Metric, mustNot } from "./rules.js";

/** Problems like those trained on reward fitting their templates, so the candidate must keep its other opinions. */
export const anchorSuite: Suite = async (comparison, signal) => {
  if (comparison.heldOut.source === "gate_data") return [];
  const paired = await scoreBoth(comparison, await readAnchors(), signal);
  return [
    compare("anchor_drift", driftFrom(paired.live), atMost(0.05), paired),
    compare("anchor_verdicts_lost", verdictsLostFrom(paired.live), atMost(0.1), paired),
    compare("anchor_step_auroc", stepAuroc, mustNot("fall", 0.02, 0.05), paired),
  ];
};

/** How far a labelled step's score moves, on average. A wrong step may fall as far as it likes. */
function driftFrom(live: ScoredSet): Metric {
  return ({ rows }) => {
    const moves = rows.map(({ labels, scores }, row) =>
      labels.flatMap((label, step) => {
        const before = live.rows[row]?.scores?.[step];
        if (label === null || before === undefined) return [];
        const move = (scores?.[step] ?? Number(!label)) - before;
        return [label ? Math.abs(move) : Math.max(move, 0)];
      }),
    );
    return ratio(
      moves.map(sum),
      moves.map(({ length }) => length),
    );
  };
}

/** The share of solutions on which the live PRM is right, about the first error or that there is none, and this one is not. */
function verdictsLostFrom(live: ScoredSet): Metric {
  return ({ rows, threshold }) =>
    average(
      rows.map(
        (row, index) =>
          namesFirstError(live.rows[index] as Judged, live.threshold) && !namesFirstError(row, threshold),
      ),
    );
}
