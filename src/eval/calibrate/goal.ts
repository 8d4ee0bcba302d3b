import { mean, sum } from "../../core/numbers.js";
import { columnOf, meanOf, type Run } from "./trials.js";

/** How far under the vote of all samples the default goal lies. */
export const TOLERANCE = 0.01;
/** A gain in accuracy that is smaller than this is not worth more tokens. */
const NEGLIGIBLE = 0.005;

/** With no field, it is the accuracy of a vote of all samples, less `TOLERANCE`. Costs are means over problems. */
export interface Goal {
  /** A share. */
  readonly accuracy?: number;
  readonly tokens?: number;
  readonly seconds?: number;
}

export function isDefault({ accuracy, tokens, seconds }: Goal): boolean {
  return (accuracy ?? tokens ?? seconds) === undefined;
}

/**
 * The cheapest run that is accurate enough or, where only costs are given, the most accurate within them. Failing
 * that, the nearest.
 */
export function choose(runs: readonly Run[], goal: Goal, vote: Run): Run {
  const least = Math.max(1, Math.min(...runs.map((run) => excess(run, goal))));
  const affordable = runs
    .filter((run) => excess(run, goal) <= least)
    .map((run) => ({
      run,
      accuracy: assured(columnOf(run, "right"), columnOf(vote, "right")),
      tokens: meanOf(run, "tokens"),
    }))
    .sort((a, b) => a.tokens - b.tokens || b.accuracy - a.accuracy);
  const best = Math.max(...affordable.map(({ accuracy }) => accuracy));
  const bar = barOf(goal, vote) ?? Number.POSITIVE_INFINITY;
  const enough = bar <= best ? bar : best - NEGLIGIBLE;
  return (affordable.find(({ accuracy }) => accuracy >= enough) as { run: Run }).run;
}

export function meets(run: Run, goal: Goal, vote: Run): boolean {
  return excess(run, goal) <= 1 && meanOf(run, "right") >= (barOf(goal, vote) ?? 0);
}

/** The mean of `rights`, less one standard error of its gain over `baseline`. The best of many is partly lucky. */
export function assured(rights: readonly number[], baseline: readonly number[]): number {
  const gains = rights.map((right, at) => right - (baseline[at] ?? 0));
  const centre = mean(gains);
  return mean(rights) - Math.sqrt(sum(gains.map((gain) => (gain - centre) ** 2))) / gains.length;
}

function barOf(goal: Goal, vote: Run): number | undefined {
  return isDefault(goal) ? meanOf(vote, "right") - TOLERANCE : goal.accuracy;
}

/** How many times its limit the dearer cost is. */
function excess(run: Run, { tokens = Infinity, seconds = Infinity }: Goal): number {
  return Math.max(meanOf(run, "tokens") / tokens, meanOf(run, "wait") / seconds);
}
