import { table } from "../../src/cli/table.js";
import { fitLogistic } from "../../src/core/logistic.js";
import { mean } from "../../src/core/numbers.js";
import type { SolveResult } from "../../src/core/solve-schema.js";
import { type Signs, signsOf } from "../../src/search/confidence.js";
import { calibrationOf } from "../calibration.js";
import type { Trials } from "./trials.js";

const EFFORTS = [1, 2, 4, 8, 32];
/** Small pools have more problems, so each pool gives about as many searches. */
const SEARCHES = 600;

export interface Judged {
  readonly result: SolveResult;
  readonly correct: boolean;
}

/** Searches at every effort that a pool can bear, half by `auto` and half by `best_of_k`. */
export async function searchesOn(problems: readonly Trials[]): Promise<Judged[]> {
  const efforts = EFFORTS.filter((k) => problems.every(({ pool }) => k <= pool.candidates.length));
  const rounds = Math.ceil(SEARCHES / problems.length / efforts.length);
  const graded: Judged[] = [];
  for (const [index, trials] of problems.entries()) {
    for (const [at, k] of Array.from({ length: rounds }, () => efforts)
      .flat()
      .entries()) {
      const strategy = (index + at) % 2 ? "auto" : "best_of_k";
      const { result, right } = await trials.search(index * 1_000 + at, { strategy, k });
      if (result) graded.push({ result, correct: right === 1 });
    }
  }
  return graded;
}

/** Beside the winner's share of the votes, which is what a plain vote has to offer. */
export function calibrationReport(pools: ReadonlyMap<string, readonly Judged[]>): string {
  const share = ({ votes, candidates }: SolveResult): number =>
    (votes[0]?.count ?? 0) / (candidates.length || 1);
  const lines = [...pools, ["all", [...pools.values()].flat()] as const].map(([name, searches]) => [
    name,
    String(searches.length),
    mean(searches.map(({ correct }) => Number(correct))).toFixed(2),
    mean(searches.map(({ result }) => result.confidence)).toFixed(2),
    ...calibrationOf(searches.map(({ result, correct }) => ({ confidence: result.confidence, correct }))),
    ...calibrationOf(searches.map(({ result, correct }) => ({ confidence: share(result), correct }))),
  ]);
  return table([
    ["", "searches", "right", "confidence", "ECE", "Brier", "vote share's ECE", "Brier"],
    ...lines,
  ]);
}

/** The constants of src/search/confidence.ts. */
export function fitConfidence(searches: readonly Judged[]): string {
  const rows = searches.flatMap(({ result, correct }) => {
    const signs = signsOf(result);
    return signs ? [{ signs, correct }] : [];
  });
  const names = Object.keys(rows[0]?.signs ?? {}) as (keyof Signs)[];
  const { weights, bias } = fitLogistic(
    rows.map(({ signs, correct }) => ({ features: names.map((name) => signs[name]), label: correct })),
    1,
  );
  return [...names.map((name, at) => `${name}: ${weights[at]?.toFixed(2)}`), `bias: ${bias.toFixed(2)}`].join(
    ", ",
  );
}
