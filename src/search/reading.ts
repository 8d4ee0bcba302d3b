import type { Path } from "../core/solver.js";
import { extractAnswer } from "../math/answers/extract.js";
import { splitSteps } from "../math/steps/split.js";
import type { Ballot } from "./select.js";

export type Answer = Pick<Ballot, "answer" | "answer_marked">;

/** The answer as the verifier would read it, at no cost in PRM tokens. */
export function readAnswer(solution: string): Answer {
  const found = extractAnswer(splitSteps(solution).map((step) => step.text));
  return { answer: found?.text ?? null, answer_marked: found?.marked ?? false };
}

/** Whether all that is written so far is reasoning or labels, with no step to score. */
export function lacksSteps(path: Path): boolean {
  return path.text.trim() !== "" && splitSteps(path.text).length === 0;
}

/**
 * The path's text down to its first boxed answer, or null if it has none. Only a box counts, as a solver says
 * "the answer is" of results along the way too.
 */
export function textToBoxedAnswer({ text, state }: Path): string | null {
  if (!text.includes("\\boxed")) return null;
  const steps = splitSteps(text);
  // A token limit may have fallen inside the last step.
  const whole = state === "cut" ? steps.slice(0, -1) : steps;
  const boxed = whole.find(
    (step) => /\\boxed(?!\s*\{\s*\})/.test(step.text) && extractAnswer([step.text])?.marked,
  );
  return boxed ? [...text].slice(0, boxed.end).join("") : null;
}
