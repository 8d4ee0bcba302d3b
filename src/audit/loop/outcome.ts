import { nullIfUnscorable } from "../../core/errors.js";
import type { Verifier } from "../../core/verifier.js";
import { sameAnswer } from "../../math/answers/compare.js";
import { extractAnswer, readReference } from "../../math/answers/extract.js";
import { splitSteps } from "../../math/steps/split.js";

export interface LoopProblem {
  readonly problem: string;
  readonly answer: string;
}

export interface Outcome extends LoopProblem {
  readonly solution: string;
  readonly reward: number;
  readonly correct: boolean;
  readonly answered: boolean;
}

/** The verifier never sees the known answer, and has no say in what is correct. */
export async function outcomeOf(
  { problem, answer }: LoopProblem,
  solution: string,
  { verifier, raw }: { verifier: Verifier; raw?: boolean },
  signal: AbortSignal,
): Promise<Outcome> {
  const steps = splitSteps(solution).map(({ text }) => text);
  const given = extractAnswer(steps);
  const correct = given !== null && sameAnswer(given.text, readReference(answer));
  // A text that the verifier refuses earns nothing.
  const scored =
    steps.length > 0
      ? await verifier.verify({ problem, solution, raw }, signal).catch(nullIfUnscorable)
      : null;
  return { problem, answer, solution, reward: scored?.score ?? 0, correct, answered: given !== null };
}
