import type { Check } from "../core/verify-schema.js";

const NUMBER = /\d+(?:\.\d+)?(?:\/\d+)?/g;
const SEPARATOR = /(?<=\d)(?:,|\{,\})(?=\d{3}(?!\d))/g;
const FRACTION = /\\[dt]?frac\{(\d+)\}\{(\d+)\}/g;
const SECOND_THOUGHTS =
  /\b(?:wait|oops|sorry|actually|mistakes?|(?<!trial.and.)errors?|wrong|incorrect|correction|typo|miscalculat\w+|re-?(?:check|calculate|compute|do)\w*|double-check|not right|I meant?|hold on|scratch that)\b|^\W{0,3}no[,:!]/i;
/** As in "391, not 381". */
const DISOWNED = /\b(?:not|instead of|rather than) \W{0,3}\d[\d,.]{0,30}/gi;
const WORKING = /\w ?[=<>^] ?[-\w\\$(]/;
/** A writer who corrects a slip does so soon, or not at all. This also keeps the work linear. */
const STEPS_READ = 32;

/** Whether a check refutes a claim that the writer did not go on to correct. */
export function stands({ status, corrected }: Check): boolean {
  return status === "refuted" && !corrected;
}

/** The first step with a refutation that stands. */
export function firstRefuted(checks: readonly (readonly Check[])[]): number | null {
  const index = checks.findIndex((found) => found.some(stands));
  return index < 0 ? null : index;
}

export function hasSecondThoughts(text: string): boolean {
  return SECOND_THOUGHTS.test(text);
}

/** Marks each refuted claim that a later step puts right. The claim is still false, but the solution no longer rests on it. */
export function withCorrections(steps: readonly string[], checks: readonly Check[][]): Check[][] {
  return checks.map((found, at) => {
    if (!found.some(stands)) return found;
    const later = steps.slice(at + 1, at + 1 + STEPS_READ).map((step) => step.replace(DISOWNED, ""));
    const isCorrected = (check: Check): boolean =>
      givesRightValue(check, later) || isWorkedAgain(check, steps[at] ?? "", later);
    return found.map((check) =>
      stands(check) && isCorrected(check) ? { ...check, corrected: true } : check,
    );
  });
}

/** The right value comes with second thoughts or, in any language, is the value that the work goes on with. */
function givesRightValue({ claim, expected = "" }: Check, later: readonly string[]): boolean {
  const [right, wrong] = [expected, claim].map((text) => numbersIn(text).at(-1));
  if (right === undefined) return false;
  const isRight = (number: string): boolean => number === right || isRoundingOf(right, number);
  const stated = later.map(numbersIn);
  const at = stated.findIndex((numbers) => numbers.some(isRight));
  if (at < 0) return false;
  const numbers = stated.slice(at).flat();
  const replaces = numbers.findLastIndex(isRight) > numbers.lastIndexOf(wrong ?? "");
  // One digit recurs by chance.
  return replaces && (later.slice(0, at + 1).some(hasSecondThoughts) || right.length > 1);
}

/**
 * Algebra has no one right value, and nor has a calculation on misread numbers. There the next step must have second
 * thoughts and new working, so that words alone withdraw nothing, and no result of the refuted step may come back.
 */
function isWorkedAgain({ claim }: Check, step: string, later: readonly string[]): boolean {
  const [next = ""] = later;
  if (!hasSecondThoughts(next) || !WORKING.test(next)) return false;
  const result = claim.split(/ [=≈⇒] /).at(-1) ?? claim;
  const isFormula = /[a-z]/i.test(result);
  if (isFormula && later.some((text) => squeezed(text).includes(squeezed(result)))) return false;
  const [wrong, last] = [claim, step].map((text) => numbersIn(text).at(-1));
  const results = isFormula && last === wrong ? [] : [wrong, last];
  return !later.flatMap(numbersIn).some((number) => results.includes(number));
}

function isRoundingOf(exact: string, number: string): boolean {
  const decimals = number.split(".")[1]?.length ?? 0;
  return decimals > 0 && Math.abs(Number(exact) - Number(number)) <= 0.5 / 10 ** decimals;
}

function squeezed(text: string): string {
  return text.replace(/[\s{}]/g, "");
}

function numbersIn(text: string): string[] {
  return text.replace(SEPARATOR, "").replace(FRACTION, "$1/$2").match(NUMBER) ?? [];
}
