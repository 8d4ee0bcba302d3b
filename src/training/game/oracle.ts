import { checkSolution } from "../../checks/check-solution.js";
import { calculationsIn, numbersOf } from "../../data/injector/calculations.js";
import { patched } from "../../data/injector/rewrite.js";
import type { Attempt } from "./generator.js";

export type Ruling = "wrong" | "correct" | "unsure";

/** Words that a step can gain or lose and still be about the same quantity. */
const FILLER = new Set("so now then thus hence therefore this that means from the an".split(" "));
/** A bare calculation claims nothing that could be false. */
const WORDS_IN_A_CLAIM = 2;

/** Compares a rewritten step with the reference one, by value. It knows nothing of how the step was made. */
export function judgeAttempt({ reference, at, steps }: Attempt): Ruling {
  const [original = "", step = ""] = [reference.steps[at], steps[at]];
  const [wanted, reached] = [resultsIn(original), resultsIn(step)];
  if (reached.length !== wanted.length) {
    const checks = checkSolution(reference.problem, steps.slice(0, at + 1))[at] ?? [];
    return checks.some(({ status }) => status === "refuted") ? "wrong" : "unsure";
  }
  // One other word, such as "purple" for "green", can make it a true claim about another quantity.
  if (wanted.length === 0 || claimOf(original) !== claimOf(step)) return "unsure";

  const departure = reached.find((result, index) => result !== wanted[index]);
  if (departure === undefined) return sameNumbers(original, step) ? "correct" : "unsure";
  // A value that the reference work reaches too may be a step of it, taken in another order.
  if (reference.steps.slice(at).flatMap(resultsIn).includes(departure)) return "unsure";
  if (steps.length === at + 1) return new Set(wordsIn(step)).size >= WORDS_IN_A_CLAIM ? "wrong" : "unsure";
  // Carried through, a change that leaves the last result standing may be no mistake at all.
  return steps.flatMap(resultsIn).at(-1) === reference.steps.flatMap(resultsIn).at(-1) ? "unsure" : "wrong";
}

function resultsIn(step: string): number[] {
  return calculationsIn(step).map(({ result }) => result.term);
}

/** The right result from other numbers could be luck. */
function sameNumbers(original: string, step: string): boolean {
  const known = new Set(numbersOf(original).map(({ term }) => term));
  return numbersOf(step).every(({ term }) => known.has(term));
}

/** The words around a step's calculations. Those inside are units, which come and go with their numbers. */
function claimOf(step: string): string {
  const calculations = calculationsIn(step).map(({ tokens, result }) => ({
    start: tokens[0]?.start ?? 0,
    end: result.start,
    text: " ",
  }));
  return wordsIn(patched(step, calculations))
    .filter((word) => !FILLER.has(word))
    .join(" ");
}

function wordsIn(step: string): string[] {
  return step.toLowerCase().match(/(?<![\\\p{L}])\p{L}{2,}/gu) ?? [];
}
