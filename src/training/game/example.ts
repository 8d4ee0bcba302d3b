import type { LabelledSolution } from "../../data/labelled.js";
import type { Evidence } from "../../prm/features/names.js";
import { inspect } from "../../prm/inspect.js";
import { normalise } from "../../prm/normalise.js";
import { plainSteps } from "../../prm/plain.js";

/** One labelled step, as the verifier would show it to the PRM. It is the last of `steps`. */
export interface Example {
  readonly problem: string;
  readonly steps: readonly string[];
  /** Its index in the solution. */
  readonly at: number;
  readonly evidence: Evidence;
  readonly correct: boolean;
}

/** One for each step that has a label, and that the PRM is shown. */
export function examplesOf(solution: LabelledSolution, plain: boolean): Example[] {
  const end = solution.labels.findLastIndex((label) => label !== null) + 1;
  const problem = normalise(solution.problem);
  const steps = solution.steps.slice(0, end).map(normalise);
  const shown = plain ? plainSteps(problem, steps) : steps;
  const texts = shown.filter((text) => text !== null);
  const places = shown.flatMap((text, at) => (text === null ? [] : [at]));
  return inspect({ problem, steps, shown }).evidence.flatMap((evidence, index) => {
    const at = places[index] as number;
    const correct = solution.labels[at];
    return typeof correct === "boolean"
      ? [{ problem, steps: texts.slice(0, index + 1), at, evidence, correct }]
      : [];
  });
}
