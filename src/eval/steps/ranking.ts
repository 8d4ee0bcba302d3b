import { aurocWithin } from "../auroc.js";
import { meanOf, type Statistic } from "../statistic.js";
import { type Judged, type LabelledStep, labelledSteps, splitsOf } from "./scored.js";

const DECILES = 10;

/** The chance that a correct step outscores a wrong one. */
export function rawAuroc(rows: readonly Judged[]): Statistic {
  return aurocWithin([labelledSteps(rows)]);
}

/**
 * The same within one length decile of one split, as long steps and hard splits are wrong more often. Like F1, it
 * is the plain mean of the splits.
 */
export function matchedAuroc(rows: readonly Judged[]): Statistic {
  return meanOf(strataBySplit(rows).map(aurocWithin));
}

/** Matched, with every pair counting once: splits of many steps weigh the most. */
export function pooledMatchedAuroc(rows: readonly Judged[]): Statistic {
  return aurocWithin(strataBySplit(rows).flat());
}

function strataBySplit(rows: readonly Judged[]): LabelledStep[][][] {
  const steps = labelledSteps(rows);
  return splitsOf(rows).map((name) => lengthDeciles(steps.filter(({ split }) => split === name)));
}

/** Cut by length and not by rank, so that steps of one length stay together whatever the order of the rows. */
function lengthDeciles(steps: readonly LabelledStep[]): LabelledStep[][] {
  const lengths = steps.map(({ length }) => length).sort((a, b) => a - b);
  const edge = (decile: number): number =>
    lengths[Math.floor((decile * lengths.length) / DECILES)] ?? Number.POSITIVE_INFINITY;
  return Array.from({ length: DECILES }, (_, decile) =>
    steps.filter(({ length }) => length >= edge(decile) && length < edge(decile + 1)),
  );
}
