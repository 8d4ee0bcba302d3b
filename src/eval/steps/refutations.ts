import { average, meanOf, type Statistic } from "../statistic.js";
import { firstWrong, type ScoredSolution, splitOf, splitsOf } from "./scored.js";

/** Flawed solutions whose first refutation is their first wrong step: in one split, or the mean of all. */
export function errorsRefuted(rows: readonly ScoredSolution[], split?: string): Statistic {
  if (split === undefined) return meanOf(splitsOf(rows).map((each) => errorsRefuted(rows, each)));
  return average(
    rows.map((row) =>
      splitOf(row) === split && firstWrong(row) >= 0 ? row.firstRefuted === firstWrong(row) : null,
    ),
  );
}

/** Sound solutions with any refutation: in one split, or among all rows together. */
export function falseAlarms(rows: readonly ScoredSolution[], split?: string): Statistic {
  const counts = (row: ScoredSolution): boolean =>
    firstWrong(row) < 0 && (split ?? splitOf(row)) === splitOf(row);
  return average(rows.map((row) => (counts(row) ? row.firstRefuted !== null : null)));
}
