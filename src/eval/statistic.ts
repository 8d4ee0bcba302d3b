import { mean } from "../core/numbers.js";

/**
 * A figure over fixed rows, given how many times each row counts. The costly part is done once, when it is made,
 * so a bootstrap can ask a thousand times. NaN where the rows cannot tell.
 */
export type Statistic = (timesCounted: (row: number) => number) => number;

/** The figure for the rows as they are. */
export function measure(statistic: Statistic): number {
  return statistic(() => 1);
}

/** The mean of one value a row. A row whose value is null has no part in it. */
export function average(values: readonly (number | boolean | null)[]): Statistic {
  return ratio(
    values.map(Number),
    values.map((value) => Number(value !== null)),
  );
}

/** The total of one count over the total of another. */
export function ratio(parts: readonly number[], wholes: readonly number[]): Statistic {
  return (timesCounted) => {
    let part = 0;
    let whole = 0;
    for (let row = 0; row < parts.length; row++) {
      const times = timesCounted(row);
      part += times * (parts[row] ?? 0);
      whole += times * (wholes[row] ?? 0);
    }
    return part / whole;
  };
}

/** Both are taken on the same rows, so its interval is a paired one. */
export function difference(a: Statistic, b: Statistic): Statistic {
  return (timesCounted) => a(timesCounted) - b(timesCounted);
}

/** The plain mean of those that have a value. */
export function meanOf(statistics: readonly Statistic[]): Statistic {
  return (timesCounted) => mean(statistics.map((each) => each(timesCounted)).filter(Number.isFinite));
}
