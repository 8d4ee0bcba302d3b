import type { Random } from "../../core/random.js";
import type { ReferenceSolution } from "../../data/injector/rewrite.js";
import type { LabelledSolution } from "../../data/labelled.js";
import { withoutCalculatorNotes } from "../../data/layout.js";
import { proseSource } from "../../data/synthesis/prose-source.js";
import { render } from "../../data/synthesis/style.js";
import { wordSource } from "../../data/synthesis/word-source.js";
import { splitSteps } from "../../math/steps/split.js";
import { DRAWING } from "../../prm/features/relevance.js";
import { normalise } from "../../prm/normalise.js";
import { reword } from "./reword.js";

/** A problem with a solution that is taken to be correct. */
export interface Worked {
  readonly problem: string;
  readonly solution: string;
}

/** In a style drawn anew each time, so that no wording comes to mean right or wrong. */
export function referenceOf({ problem, solution }: Worked, random: Random): ReferenceSolution {
  const written = splitSteps(withoutCalculatorNotes(solution).replace(DRAWING, "")).map(({ text }) => text);
  // One paragraph is cut into sentences, or each attempt would have to be read whole.
  const source = solution.includes("<<")
    ? wordSource(problem, solution)
    : written.length === 1 && proseSource(problem, solution);
  const steps = source ? render(source.sound(random), 2, random.int(0, 2 ** 31)).steps : written;
  return {
    problem: normalise(problem),
    steps: steps.map(normalise).map((step) => (random.chance(0.5) ? reword(step, random) : step)),
  };
}

/** The steps that are known to be correct, up to the first that is not. */
export function soundPrefix({ problem, steps, labels }: LabelledSolution): ReferenceSolution {
  const end = labels.findIndex((label) => label !== true);
  return { problem: normalise(problem), steps: steps.slice(0, end < 0 ? undefined : end).map(normalise) };
}
