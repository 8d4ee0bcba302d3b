import { average, meanOf, type Statistic } from "../statistic.js";
import { firstWrong, type Judged, splitOf, splitsOf } from "./scored.js";

export interface FirstErrorAccuracy {
  /** Flawed solutions whose first wrong step is the one named. */
  readonly flawed: Statistic;
  /** Sound solutions in which none is named. */
  readonly sound: Statistic;
  /** The harmonic mean of the two: ProcessBench's F1. */
  readonly f1: Statistic;
}

/** Whether `first_error` is where the labels say. A row with no scores is a miss. */
export function namesFirstError(row: Judged, threshold: number): boolean {
  if (row.abstained) return (row.firstRefuted ?? -1) === firstWrong(row);
  return row.scores?.findIndex((score) => score < threshold) === firstWrong(row);
}

export function firstErrorAccuracy(
  rows: readonly Judged[],
  threshold: number,
  split: string,
): FirstErrorAccuracy {
  const among = (wanted: boolean): Statistic =>
    average(
      rows.map((row) =>
        splitOf(row) === split && firstWrong(row) >= 0 === wanted ? namesFirstError(row, threshold) : null,
      ),
    );
  const [flawed, sound] = [among(true), among(false)];
  const f1: Statistic = (timesCounted) => {
    const [a, b] = [flawed(timesCounted), sound(timesCounted)];
    return a + b === 0 ? 0 : (2 * a * b) / (a + b);
  };
  return { flawed, sound, f1 };
}

/** The plain mean over the splits that have both flawed and sound solutions. */
export function meanF1(rows: readonly Judged[], threshold: number): Statistic {
  return meanOf(splitsOf(rows).map((split) => firstErrorAccuracy(rows, threshold, split).f1));
}
