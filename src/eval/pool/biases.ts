import { sum } from "../../core/numbers.js";
import { ratio, type Statistic } from "../statistic.js";
import type { ScoredCandidate, ScoredPool } from "./score.js";

type Scored = ScoredCandidate & { readonly scores: readonly number[] };

/** Of scored candidates with the right answer, those that a check refutes. It is a lower bound on flawed work. */
export function rightButRefuted(pools: readonly ScoredPool[]): Statistic {
  return share(
    pools,
    ({ correct }) => correct,
    ({ firstRefuted }) => Number(firstRefuted !== null),
  );
}

/** Of the same, those with any step under the threshold. */
export function rightButDoubted(pools: readonly ScoredPool[], threshold: number): Statistic {
  return share(
    pools,
    ({ correct }) => correct,
    ({ scores, abstained }) => Number(!abstained && scores.some((score) => score < threshold)),
  );
}

/** A PRM that only guesses at the outcome puts its lowest score last. Steps that tie for it share the count. */
export function lowestOnLastStep(pools: readonly ScoredPool[]): Statistic {
  return share(pools, hasSeveralSteps, ({ scores }) => {
    const lowest = Math.min(...scores);
    return Number(scores.at(-1) === lowest) / scores.filter((score) => score === lowest).length;
  });
}

export function lastStepByChance(pools: readonly ScoredPool[]): Statistic {
  return share(pools, hasSeveralSteps, ({ scores }) => 1 / scores.length);
}

function hasSeveralSteps({ scores }: Scored): boolean {
  return scores.length > 1;
}

function share(
  pools: readonly ScoredPool[],
  counts: (candidate: Scored) => boolean,
  value: (candidate: Scored) => number,
): Statistic {
  const counted = pools.map(({ candidates }) =>
    candidates.filter((candidate): candidate is Scored => candidate.scores !== null).filter(counts),
  );
  return ratio(
    counted.map((each) => sum(each.map(value))),
    counted.map((each) => each.length),
  );
}
