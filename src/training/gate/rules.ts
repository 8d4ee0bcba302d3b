import type { SuiteResult } from "../../core/gate-schema.js";
import type { Estimate } from "../../eval/bootstrap.js";
import { difference, measure, type Statistic } from "../../eval/statistic.js";
import { splitOf } from "../../eval/steps/scored.js";
import type { Paired, ScoredSet } from "./comparison.js";

export type Metric = (scored: ScoredSet) => Statistic;

/** A demand on the candidate's figure less the live PRM's. */
export interface Rule {
  readonly text: string;
  readonly holds: (change: Estimate) => boolean;
  /** Whether data that cannot give the figure fails the candidate. */
  readonly needsFigure?: boolean;
}

export const RISES: Rule = {
  text: "must rise beyond noise: the whole interval above 0",
  holds: ({ low }) => low > 0,
  needsFigure: true,
};

/**
 * No worse: a loss fails if it is both real and over `tolerance`, or if it is over `limit` at all. Asking instead
 * that the whole interval clear a margin would reject nearly every good candidate on a hundred problems.
 */
export function mustNot(worsen: "fall" | "rise", tolerance: number, limit?: number): Rule {
  const outright = limit === undefined ? "" : `, nor by over ${limit} at all`;
  return {
    text: `must not ${worsen} by over ${tolerance} beyond noise${outright}`,
    holds: ({ value, low, high }) => {
      const [loss, real] = worsen === "fall" ? [-value, high < 0] : [value, low > 0];
      return !(real && loss > tolerance) && loss <= (limit ?? Number.POSITIVE_INFINITY);
    },
  };
}

export function atMost(limit: number): Rule {
  return { text: `must be at most ${limit}`, holds: ({ value }) => value <= limit };
}

export function compare(
  name: string,
  metric: Metric,
  rule: Rule,
  paired: Paired,
  split: string | null = null,
): SuiteResult {
  const counts = paired.live.rows.map((row) => split === null || splitOf(row) === split);
  const figure = (scored: ScoredSet): Statistic => {
    const statistic = metric(scored);
    return (timesCounted) => statistic((row) => (counts[row] ? timesCounted(row) : 0));
  };
  const [before, after] = [figure(paired.live), figure(paired.candidate)];
  const [live, candidate] = [finite(measure(before)), finite(measure(after))];
  const change = paired.estimate(difference(after, before));
  const known = Object.values(change).every(Number.isFinite);
  const skipped = live === null && !rule.needsFigure;
  const verdict = skipped ? "skipped" : known && rule.holds(change) ? "passed" : "failed";
  return { name, split, live, candidate, difference: known ? change : null, rule: rule.text, verdict };
}

export function reasonFor({ name, split, live, candidate, difference: change, rule }: SuiteResult): string {
  const subject = split === null ? name : `${name} on ${split}`;
  if (live === null || candidate === null || change === null)
    return `${subject} could not be measured for both PRMs. Check that the solutions fit their context.`;
  const signed = (value: number): string => `${value < 0 ? "" : "+"}${value.toFixed(3)}`;
  const interval = `${signed(change.value)}, interval ${signed(change.low)} to ${signed(change.high)}`;
  return `${subject} went from ${live.toFixed(3)} to ${candidate.toFixed(3)} (${interval}). It ${rule}.`;
}

function finite(value: number): number | null {
  return Number.isFinite(value) ? value : null;
}
