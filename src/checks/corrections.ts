import type { Check } from "../core/verify-schema.js";

const NUMBER = /\d+(?:\.\d+)?(?:\/\d+)?/g;
const SEPARATOR = /(?<=\d)(?:,|\{,\})(?=\d{3}(?!\d))/g;
const FRACTION = /\\[dt]?frac\{(\d+)\}\{(\d+)\}/g;
const SECOND_THOUGHTS =
  /\b(?:wait|oops|sorry|actually|mistakes?|errors?|wrong|incorrect|correction|typo|miscalculat\w+|re-?(?:check|calculate|compute|do)\w*|double-check|not right)\b/i;
/** A writer who corrects a slip does so soon, or not at all. This also keeps the work linear. */
const STEPS_READ = 32;

/** Whether a check refutes a claim that the writer did not go on to correct. */
export function stands({ status, corrected }: Check): boolean {
  return status === "refuted" && !corrected;
}

export function hasSecondThoughts(text: string): boolean {
  return SECOND_THOUGHTS.test(text);
}

/** Marks each refuted claim that a later step puts right. The claim is still false, but the solution no longer rests on it. */
export function withCorrections(steps: readonly string[], checks: readonly Check[][]): Check[][] {
  return checks.map((found, at) =>
    found.map((check) =>
      stands(check) && isCorrected(check, steps.slice(at + 1, at + 1 + STEPS_READ))
        ? { ...check, corrected: true }
        : check,
    ),
  );
}

/**
 * The right value must be stated, so that words alone withdraw nothing. It must then come with second thoughts or,
 * in any language, be the value that the work goes on with.
 */
function isCorrected({ claim, expected = "" }: Check, later: readonly string[]): boolean {
  const [right, wrong] = [expected, claim].map((text) => numbersIn(text).at(-1));
  const stated = later.map(numbersIn);
  const at = stated.findIndex((numbers) => right !== undefined && numbers.includes(right));
  if (at < 0) return false;
  const numbers = stated.slice(at).flat();
  const replaces = numbers.lastIndexOf(right ?? "") > numbers.lastIndexOf(wrong ?? "");
  // One digit recurs by chance.
  return replaces && (later.slice(0, at + 1).some(hasSecondThoughts) || (right ?? "").length > 1);
}

function numbersIn(text: string): string[] {
  return text.replace(SEPARATOR, "").replace(FRACTION, "$1/$2").match(NUMBER) ?? [];
}
