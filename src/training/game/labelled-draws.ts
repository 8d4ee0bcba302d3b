import type { Random } from "../../core/random.js";
import type { LabelledSolution } from "../../data/labelled.js";
import type { Discriminator } from "./discriminator.js";
import type { Example } from "./example.js";

const MOST_SOLUTIONS_A_PROBLEM = 4;
const REMEMBERED = 4_000;

/**
 * Draws the labelled steps of `count` problems at each call. One problem's solutions go together, so that it is read
 * once, and so that what a right and a wrong one share cancels out.
 */
export function labelledDraws(
  set: readonly LabelledSolution[],
  count: number,
  prm: Discriminator,
  random: Random,
): () => Example[] {
  const byProblem = new Map<string, LabelledSolution[]>();
  for (const solution of set)
    if (!byProblem.get(solution.problem)?.push(solution)) byProblem.set(solution.problem, [solution]);
  const problems = [...byProblem.values()];
  const inspected = new Map<LabelledSolution, Example[]>();
  const examplesOf = (solution: LabelledSolution): Example[] => {
    const examples = inspected.get(solution) ?? prm.examplesOf(solution);
    if (inspected.size < REMEMBERED) inspected.set(solution, examples);
    return examples;
  };
  return () =>
    Array.from({ length: Math.min(count, problems.length) }, () =>
      random.shuffled(random.pick(problems)).slice(0, MOST_SOLUTIONS_A_PROBLEM).flatMap(examplesOf),
    ).flat();
}
