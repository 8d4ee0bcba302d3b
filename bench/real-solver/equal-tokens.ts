import { mean } from "../../src/core/numbers.js";
import { average, difference, type Statistic } from "../../src/eval/statistic.js";

/** An arm at one effort: a row for each problem, in the order that all arms share. */
export type Point = readonly { readonly correct: number; readonly tokens: number }[];

const tokensOf = (point: Point): number => mean(point.map(({ tokens }) => tokens));
const accuracyOf = (point: Point): Statistic => average(point.map(({ correct }) => correct));

/**
 * A curve's accuracy when it may spend `tokens` a problem, or undefined if it never spent that much. Each doubt goes
 * the curve's way. Between two efforts it is read on a log scale, which lies above the straight line where the curve
 * rises. Below its cheapest effort it has that effort's accuracy, and a cheaper effort counts if it did better.
 */
function accuracyAt(curve: readonly Point[], tokens: number): Statistic | undefined {
  const points = curve.toSorted((a, b) => tokensOf(a) - tokensOf(b));
  const next = points.findIndex((point) => tokensOf(point) >= tokens);
  const [below, above] = [points[next - 1], points[next]];
  if (!above) return undefined;
  if (!below) return accuracyOf(above);
  const share = Math.log(tokens / tokensOf(below)) / Math.log(tokensOf(above) / tokensOf(below));
  const between = below.map(({ correct }, row) => (1 - share) * correct + share * (above[row]?.correct ?? 0));
  return greatest([average(between), ...points.slice(0, next).map(accuracyOf)]);
}

/** Over `curve` at the same cost. Its best effort is chosen anew in each resample, so an interval covers that too. */
export function gainAtEqualTokens(point: Point, curve: readonly Point[]): Statistic | undefined {
  const rival = accuracyAt(curve, tokensOf(point));
  return rival && difference(accuracyOf(point), rival);
}

function greatest(statistics: readonly Statistic[]): Statistic {
  return (timesCounted) => Math.max(...statistics.map((each) => each(timesCounted)));
}
