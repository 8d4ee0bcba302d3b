import { Random } from "../core/random.js";
import { measure, type Statistic } from "./statistic.js";

const RESAMPLES = 1_000;
const TAIL = 0.025;

/** A figure with its 95% interval. */
export interface Estimate {
  readonly value: number;
  readonly low: number;
  readonly high: number;
}

export type Estimator = (statistic: Statistic) => Estimate;

/**
 * Percentile intervals from drawing problems with replacement. `problems` names each row's: the rows of one
 * problem are drawn together, as they are far from independent.
 */
export function bootstrap(problems: readonly string[], seed: number): Estimator {
  const indexes = new Map([...new Set(problems)].map((problem, index) => [problem, index]));
  const problemOf = problems.map((problem) => indexes.get(problem) ?? 0);
  const random = new Random(seed);
  const resamples = Array.from({ length: indexes.size > 1 ? RESAMPLES : 0 }, () => {
    const drawn = new Uint8Array(indexes.size);
    for (let draw = 0; draw < indexes.size; draw++) {
      const index = random.int(0, indexes.size - 1);
      drawn[index] = (drawn[index] ?? 0) + 1;
    }
    return drawn;
  });

  return (statistic) => {
    const values = resamples
      .map((drawn) => statistic((row) => drawn[problemOf[row] ?? 0] ?? 0))
      .filter(Number.isFinite)
      .sort((a, b) => a - b);
    const quantile = (share: number): number => values[Math.round(share * (values.length - 1))] ?? Number.NaN;
    return { value: measure(statistic), low: quantile(TAIL), high: quantile(1 - TAIL) };
  };
}
