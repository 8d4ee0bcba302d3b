import type { Statistic } from "./statistic.js";

export interface Observation {
  readonly score: number;
  readonly positive: boolean;
  /** The row that it came from, for a bootstrap. */
  readonly row?: number;
}

/**
 * The chance that a positive outscores a negative of its own stratum, ties counting half and each pair once. NaN
 * where there is no such pair.
 */
export function aurocWithin(strata: readonly (readonly Observation[])[]): Statistic {
  const ranked = strata.map((stratum) => stratum.toSorted((a, b) => a.score - b.score));
  return (timesCounted) => {
    let wins = 0;
    let pairs = 0;
    for (const sorted of ranked) {
      let negativesBelow = 0;
      let positives = 0;
      let tiedPositives = 0;
      let tiedNegatives = 0;
      for (let index = 0; index < sorted.length; index++) {
        const { score, positive, row = 0 } = sorted[index] as Observation;
        if (positive) tiedPositives += timesCounted(row);
        else tiedNegatives += timesCounted(row);
        if (sorted[index + 1]?.score === score) continue;
        wins += tiedPositives * (negativesBelow + tiedNegatives / 2);
        negativesBelow += tiedNegatives;
        positives += tiedPositives;
        tiedPositives = 0;
        tiedNegatives = 0;
      }
      pairs += positives * negativesBelow;
    }
    return wins / pairs;
  };
}
