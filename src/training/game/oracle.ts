import { checkSolution } from "../../checks/check-solution.js";
import type { Side } from "../../checks/reading/side.js";
import { calculationsIn, numbersOf } from "../../data/injector/calculations.js";
import { equationSides } from "../../data/injector/equations.js";
import { patched } from "../../data/injector/rewrite.js";
import { sameAnswer } from "../../math/answers/compare.js";
import { extractAnswer } from "../../math/answers/extract.js";
import { equivalent } from "../../math/expression/evaluate.js";
import type { Attempt } from "./generator.js";

export type Ruling = "wrong" | "correct" | "unsure";

/** Words that a step can gain or lose and still be about the same quantity. */
const FILLER = new Set("so now then thus hence therefore this that means from the an".split(" "));
/** A bare calculation claims nothing that could be false. */
const WORDS_IN_A_CLAIM = 2;

/** A writer may name or suppose whatever they like. */
const STIPULATES = /\b(?:let|suppose|assum\w+|say|if|set(?:ting)?|defin\w+|call|try|consider|form)\b/i;

/** Compares a rewritten step with the reference work, by value. It knows nothing of how the step was made. */
export function judgeAttempt(attempt: Attempt): Ruling {
  const rulings = [byEquation, byCalculations, byAnswer];
  return rulings.reduce<Ruling>((ruling, next) => (ruling === "unsure" ? next(attempt) : ruling), "unsure");
}

/** Whether the exact checks refute the rewritten step. */
export function isRefuted({ reference, at, steps }: Attempt): boolean {
  const checks = checkSolution(reference.problem, steps.slice(0, at + 1))[at] ?? [];
  return checks.some(({ status }) => status === "refuted");
}

/** A true equation, with one side changed to something of another value, is false. */
function byEquation({ reference, at, steps }: Attempt): Ruling {
  const [original = "", step = ""] = [reference.steps[at], steps[at]];
  const [before, after] = [equationSides(original), equationSides(step)];
  const index = after.findIndex(({ side }, place) => side.source !== before[place]?.side.source);
  const [was, is] = [before[index], after[index]];
  if (!was?.side.expression || !is?.side.expression || STIPULATES.test(original)) return "unsure";
  const around = (text: string, { start, end }: Side): string => `${text.slice(0, start)}=${text.slice(end)}`;
  if (around(original, was.side) !== around(step, is.side)) return "unsure";
  // A product that is zero stays so, whatever becomes of its other factors.
  const isSum = was.side.expression.kind === "binary" && "+-".includes(was.side.expression.operator);
  if (was.other.source === "0" && !isSum) return "unsure";
  const same = equivalent(was.side.expression, is.side.expression);
  return same === null ? "unsure" : same ? "correct" : "wrong";
}

/** A step in other words that ends the solution is as good as the answer that it gives. */
function byAnswer(attempt: Attempt): Ruling {
  const { reference, at, steps } = attempt;
  const [wanted, given] = [extractAnswer(reference.steps), extractAnswer(steps.slice(at))];
  if (steps.length !== at + 1 || !wanted?.marked || !given?.marked) return "unsure";
  if (!sameAnswer(given.text, wanted.text)) return "wrong";
  const isReworked = claimOf(steps[at] ?? "") !== claimOf(reference.steps[at] ?? "");
  return isReworked && !isRefuted(attempt) ? "correct" : "unsure";
}

function byCalculations(attempt: Attempt): Ruling {
  const { reference, at, steps } = attempt;
  const [original = "", step = ""] = [reference.steps[at], steps[at]];
  const [wanted, reached] = [resultsIn(original), resultsIn(step)];
  if (reached.length !== wanted.length) return isRefuted(attempt) ? "wrong" : "unsure";
  // One other word, such as "purple" for "green", can make it a true claim about another quantity.
  if (wanted.length === 0 || claimOf(original) !== claimOf(step)) return "unsure";

  const departure = reached.find((result, index) => result !== wanted[index]);
  if (departure === undefined)
    return sameNumbers(original, step) && otherMaths(original) === otherMaths(step) ? "correct" : "unsure";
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
  return wordsIn(aroundCalculations(step))
    .filter((word) => !FILLER.has(word))
    .join(" ");
}

/** Such as a power or a factorial, which could be made false while every calculation holds. */
function otherMaths(step: string): string {
  return (aroundCalculations(step).match(/(?<!step )\b\d+|[!^+]|-(?= ?[\d(\\])|\\[a-z]+/gi) ?? []).join(" ");
}

function aroundCalculations(step: string): string {
  const calculations = calculationsIn(step).map(({ tokens, result }) => ({
    start: tokens[0]?.start ?? 0,
    end: result.start,
    text: " ",
  }));
  return patched(step, calculations);
}

function wordsIn(step: string): string[] {
  return step.toLowerCase().match(/(?<![\\\p{L}])\p{L}{2,}/gu) ?? [];
}
