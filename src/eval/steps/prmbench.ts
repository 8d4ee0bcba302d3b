import { ratio, type Statistic } from "../statistic.js";
import { type Judged, splitOf } from "./scored.js";

export interface StepAccuracy {
  readonly wrongFound: Statistic;
  readonly rightPassed: Statistic;
  /** The mean of two F1s over steps, one for each class. NaN where no step is wrong. */
  readonly prmScore: Statistic;
}

/** By PRMBench's rule every step that is not listed as wrong is right, even after an error. */
export function stepAccuracy(rows: readonly Judged[], threshold: number, kind?: string): StepAccuracy {
  const counts = rows.map((row) => {
    const count = { found: 0, wrong: 0, passed: 0, right: 0 };
    if (kind !== undefined && splitOf(row) !== kind) return count;
    for (const [index, label] of row.labels.entries()) {
      // A step with no score is judged wrongly, whichever it is.
      const score = row.scores?.[index] ?? Number.NaN;
      count[label === false ? "wrong" : "right"]++;
      if (label === false && score < threshold) count.found++;
      if (label !== false && score >= threshold) count.passed++;
    }
    return count;
  });
  type Count = (typeof counts)[number];
  const share = (part: (count: Count) => number, whole: (count: Count) => number): Statistic =>
    ratio(counts.map(part), counts.map(whole));
  const mistakes = ({ found, wrong, passed, right }: Count): number => wrong - found + right - passed;
  const f1 = (hits: "found" | "passed"): Statistic =>
    share(
      (count) => 2 * count[hits],
      (count) => 2 * count[hits] + mistakes(count),
    );

  const wrongFound = share(
    ({ found }) => found,
    ({ wrong }) => wrong,
  );
  const [ofWrong, ofRight] = [f1("found"), f1("passed")];
  return {
    wrongFound,
    rightPassed: share(
      ({ passed }) => passed,
      ({ right }) => right,
    ),
    prmScore: (times) =>
      Number.isNaN(wrongFound(times)) ? Number.NaN : (ofWrong(times) + ofRight(times)) / 2,
  };
}
