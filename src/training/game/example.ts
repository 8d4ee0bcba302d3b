import type { LabelledSolution } from "../../data/labelled.js";
import type { Evidence } from "../../prm/features/names.js";
import { inspected, shownTo } from "../shown.js";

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
  const { problem, steps, labels, evidence, prepared } = inspected(shownTo({ plain }, solution));
  return evidence.flatMap((evidence, index) => {
    const [correct, at] = [labels[index], prepared.places[index] as number];
    return typeof correct === "boolean"
      ? [{ problem, steps: steps.slice(0, index + 1), at, evidence, correct }]
      : [];
  });
}
