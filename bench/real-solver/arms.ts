import type { SolveRequest } from "../../src/client/types.js";
import type { Algorithm } from "../peers/its-hub.js";

/** A way to answer, at each of a few efforts. Ours are compared with the baselines. */
export type Arm = {
  readonly name: string;
  readonly efforts: readonly number[];
  readonly baseline: boolean;
} & ({ readonly request: Partial<SolveRequest> } | { readonly algorithm: Algorithm });

export const VOTE = "vote";
const EFFORTS = [2, 4, 8, 16];

function ours(strategy: SolveRequest["strategy"], efforts: readonly number[]): Arm[] {
  return [true, false].map((repair) => ({
    name: `${strategy}${repair ? "" : "-no-repair"}`,
    efforts,
    baseline: false,
    request: { strategy, repair },
  }));
}

export const ARMS: readonly Arm[] = [
  // At an effort of 1, this is one sample.
  { name: VOTE, efforts: [1, ...EFFORTS], baseline: true, request: { strategy: "majority" } },
  { name: "its-hub-best-of-n", efforts: EFFORTS, baseline: true, algorithm: "best_of_n" },
  { name: "its-hub-beam", efforts: EFFORTS, baseline: true, algorithm: "beam" },
  { name: "its-hub-particle", efforts: EFFORTS, baseline: true, algorithm: "particle" },
  // It never stops before its fourth sample, and it needs a higher ceiling to spend what the others do.
  { name: "its-hub-adaptive-vote", efforts: [4, 8, 16, 32], baseline: true, algorithm: "adaptive_vote" },
  // At an effort of 1, all that it gains is from repair.
  ...ours("auto", [1, ...EFFORTS]),
  // What the PRM's weights add to a vote, with no search at all.
  {
    name: "weighted-vote",
    efforts: [8],
    baseline: false,
    request: { strategy: "best_of_k", repair: false, cancel_refuted: false },
  },
  ...(["best_of_k", "beam", "dvts", "particle", "mcts"] as const).flatMap((strategy) => ours(strategy, [8])),
];

/** `list` has names with commas between. `baselines` and `ours` stand for all of that kind. */
export function armsNamed(list: string): Arm[] {
  const named = list.split(",").flatMap((wanted) => {
    const arms = ARMS.filter(({ name, baseline }) =>
      [name, baseline ? "baselines" : "ours"].includes(wanted),
    );
    if (arms.length > 0 || wanted === "none") return arms;
    const names = ["baselines", "ours", "none", ...ARMS.map(({ name }) => name)];
    throw new Error(`There is no arm "${wanted}". Use some of: ${names.join(", ")}.`);
  });
  return [...new Set(named)];
}
