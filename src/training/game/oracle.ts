import { checkSolution } from "../../checks/check-solution.js";
import type { Attempt } from "./generator.js";
import { numbersOf, sumsIn } from "./sums.js";

export type Ruling = "wrong" | "correct" | "unsure";

/** Below this share of common words, a step may be working out some other quantity, and rightly. */
const SAME_CLAIM = 0.7;
/** A bare sum claims nothing that could be false. */
const WORDS_IN_A_CLAIM = 2;

/** Compares a rewritten step with the gold one, by value. It knows nothing of how the step was made. */
export function judgeAttempt({ gold, at, steps }: Attempt): Ruling {
  const [original = "", step = ""] = [gold.steps[at], steps[at]];
  const [wanted, reached] = [resultsIn(original), resultsIn(step)];
  if (reached.length !== wanted.length) {
    const checks = checkSolution(gold.problem, steps.slice(0, at + 1))[at] ?? [];
    return checks.some(({ status }) => status === "refuted") ? "wrong" : "unsure";
  }
  if (wanted.length === 0 || overlap(wordsIn(original), wordsIn(step)) < SAME_CLAIM) return "unsure";

  const departure = reached.find((result, index) => result !== wanted[index]);
  if (departure === undefined) return sameNumbers(original, step) ? "correct" : "unsure";
  // A value that the gold work reaches too may be a step of it, taken in another order.
  if (gold.steps.slice(at).flatMap(resultsIn).includes(departure)) return "unsure";
  if (steps.length === at + 1) return wordsIn(step).size >= WORDS_IN_A_CLAIM ? "wrong" : "unsure";
  // Carried through, a change that leaves the last result standing may be no mistake at all.
  return steps.flatMap(resultsIn).at(-1) === gold.steps.flatMap(resultsIn).at(-1) ? "unsure" : "wrong";
}

function resultsIn(step: string): number[] {
  return sumsIn(step).map(({ result }) => result.term);
}

/** The right result from other numbers could be luck. */
function sameNumbers(original: string, step: string): boolean {
  const known = new Set(numbersOf(original).map(({ term }) => term));
  return numbersOf(step).every(({ term }) => known.has(term));
}

function wordsIn(step: string): Set<string> {
  return new Set(step.toLowerCase().match(/(?<![\\\p{L}])\p{L}{2,}/gu));
}

function overlap(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  const shared = [...a].filter((word) => b.has(word)).length;
  return a.size + b.size === 0 ? 1 : (2 * shared) / (a.size + b.size);
}
