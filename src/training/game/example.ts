import type { Evidence } from "../../checks/evidence/names.js";
import { inspect } from "../../checks/inspect.js";
import type { LabelledSolution } from "../../eval/data/labelled.js";
import { normalise } from "../../prm/normalise.js";

/** One labelled step, as the verifier would read it. It is the last of `steps`. */
export interface Example {
  readonly problem: string;
  readonly steps: readonly string[];
  readonly evidence: Evidence;
  readonly correct: boolean;
}

/** One for each step that has a label. */
export function examplesOf(solution: LabelledSolution): Example[] {
  const end = solution.labels.findLastIndex((label) => label !== null) + 1;
  const problem = normalise(solution.problem);
  const steps = solution.steps.slice(0, end).map(normalise);
  return inspect({ problem, steps }).evidence.flatMap((evidence, at) => {
    const correct = solution.labels[at];
    return typeof correct === "boolean"
      ? [{ problem, steps: steps.slice(0, at + 1), evidence, correct }]
      : [];
  });
}
