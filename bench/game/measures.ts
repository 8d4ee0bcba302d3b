import { table } from "../../src/cli/table.js";
import type { LabelledSolution } from "../../src/data/labelled.js";
import { bootstrap, type Estimator } from "../../src/eval/bootstrap.js";
import { gain, percent } from "../../src/eval/format.js";
import { average, difference, meanOf, measure, type Statistic } from "../../src/eval/statistic.js";
import { type Judged, problemOf } from "../../src/eval/steps/scored.js";
import type { EvidenceHead } from "../../src/prm/evidence-head.js";
import { lowestOf } from "../reader/figures.js";
import type { Readings } from "./readings.js";

/** A figure that can be taken for any head over the reader. */
export interface Measure {
  readonly name: string;
  readonly estimate: Estimator;
  of(head: EvidenceHead): Statistic;
}

export function measureOf(
  name: string,
  solutions: readonly LabelledSolution[],
  readings: Readings,
  statistic: (rows: readonly Judged[]) => Statistic,
): Measure {
  return { name, estimate: bootstrap(solutions.map(problemOf), 0), of: (head) => statistic(readings(head)) };
}

/** How often a right twin outscores the wrong one that follows it. */
export function twinsOrdered(rows: readonly Judged[]): Statistic {
  const lowest = rows.map(lowestOf);
  return average(lowest.map((score, at) => (at % 2 ? score < (lowest[at - 1] as number) : null)));
}

/** Each arm's mean over its seeds, and its gain over the first arm with a paired interval over problems. */
export function comparison(
  measures: readonly Measure[],
  arms: ReadonlyMap<string, readonly EvidenceHead[]>,
): string {
  const columns = measures.map(({ estimate, of }) => {
    const means = [...arms.values()].map((heads) => meanOf(heads.map(of)));
    const [baseline] = means as [Statistic];
    return means.map((each) =>
      [percent(measure(each)), each === baseline ? [] : gain(estimate(difference(each, baseline)))]
        .flat()
        .join("  "),
    );
  });
  const rows = [...arms.keys()].map((arm, at) => [arm, ...columns.map((column) => column[at] ?? "")]);
  return table([["", ...measures.map(({ name }) => name)], ...rows]);
}
