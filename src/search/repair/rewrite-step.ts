import { isLone } from "../../checks/operand.js";
import { readChains } from "../../checks/reading/chains.js";
import type { Link } from "../../checks/reading/side.js";
import type { Check } from "../../core/verify-schema.js";
import type { Span } from "../../math/steps/blocks.js";
import { readLines } from "../../math/steps/lines.js";
import { sentencesOf } from "../../math/steps/sentences.js";

const DECIMAL = String.raw`(?:(?:\d{1,3}(?:(?:,|\{,\})\d{3})+(?!\d)|\d+)(?:\.\d+)?|\.\d+)`;
/** A number or a plain fraction. A dash counts as its sign only where it cannot be a subtraction. */
const VALUE = new RegExp(
  String.raw`(?:(?<![\w)\]}%] {0,2})[-−](?:\\?\$)?)?(?:\\[dt]?frac\{-?\d+\}\{\d+\}|(?<![\w.])(?:\d+ ?/ ?\d+(?!\.?\d)|${DECIMAL}))`,
  "g",
);
const ONE_VALUE = /^(?<value>-?\d+(?:\.\d+|\/\d+)?)%?$/;
/** The kinds whose `expected` is not the value that the claim should have ended on, or is not sure to be. */
const NOT_ONE_RESULT = new Set(["answer", "inequality", "system", "vector"]);
/** In characters. Repair runs on the thread that serves requests, and reading a step's chains is slow. */
const LONGEST_STEP = 8_000;
/** A digit too many or too few. */
const FARTHEST_SLIP = 10;
/** More would be a value that was not exact, and nobody's way to write it. */
const MOST_DECIMALS = 4;
/** GSM8K's `<<3*12=38>>` before a result, which would be left false. */
const CALCULATOR_NOTE = /<<[^<>]*>>(?=\$?$)/;

/** A step, and where in it a wrong result stands. */
interface Mistake extends Span {
  readonly step: string;
}

export interface Proposal {
  /** The step, down to the end of the sentence that was put right. */
  readonly text: string;
  /** Whether later sentences were dropped, having been built on the wrong value. */
  readonly shortened: boolean;
}

/**
 * Puts a refuted result right, or gives null where no one value would mend the step. `before` is all the text
 * that comes before it. This only proposes: check the result before it is used.
 */
export function repairStep(step: string, refuted: Check, before: string): Proposal | null {
  if (step.length > LONGEST_STEP) return null;
  const mistake = refuted.kind === "arithmetic" ? inChain(step, refuted) : inClaim(step, refuted);
  // Such as `gcd(12, 18) = 6`.
  const value = ONE_VALUE.exec(refuted.expected?.split(" = ").at(-1) ?? "")?.groups?.value;
  if (!mistake || value === undefined) return null;

  const wrong = mistake.step.slice(mistake.start, mistake.end);
  if (!isSlip(wrong, value)) return null;
  const sentence = sentenceAt(mistake.step, mistake.start);
  const earlier = mistake.step.slice(0, sentence.start);
  const lead = mistake.step.slice(sentence.start, mistake.start).replace(CALCULATOR_NOTE, "");
  const rest = mistake.step.slice(mistake.end, sentence.end);
  const right = writtenLike(wrong, value);
  const shortened = sentence.end < mistake.step.length;
  // Another value after it may have been worked out from it.
  if (rest.match(VALUE)?.some((found) => found !== wrong)) return null;

  const operands = refuted.claim.slice(0, refuted.claim.lastIndexOf(wrong));
  if ([before, earlier, operands].some((text) => states(text, wrong))) {
    // The same number means something else too, so there is no telling which of the two a repeat of it is.
    return states(rest, wrong) ? null : { text: earlier + lead + right + rest, shortened };
  }
  // One digit recurs by chance, as in "On day 3" or "r^2".
  if (!/\d.*\d/.test(wrong) && states(`${lead} ${rest}`, wrong)) return null;
  const mended = (text: string): string => text.replace(VALUE, (found) => (found === wrong ? right : found));
  return { text: earlier + mended(lead) + right + mended(rest), shortened };
}

/**
 * Whether `wrong` looks like a slip for `right`. A value of another size, or with only another sign, is more often a
 * sign that the writer and the check mean different things, as in `15 / 60 * 100 = 30%` or "the loss is 50 - 80 = 30".
 */
function isSlip(wrong: string, right: string): boolean {
  const [stated, worked] = [sizeOf(wrong), sizeOf(right)];
  const isFar = Math.max(stated, worked) > FARTHEST_SLIP * Math.max(1, Math.min(stated, worked));
  return stated !== worked && !isFar && decimalsOf(right) <= Math.max(MOST_DECIMALS, decimalsOf(wrong));
}

function sizeOf(value: string): number {
  const [top = "", bottom = "1"] = value.replace(/,|\{,\}/g, "").match(/[\d.]+/g) ?? [];
  return Number(top) / Number(bottom);
}

function decimalsOf(value: string): number {
  return /\.(\d+)/.exec(value)?.[1]?.length ?? 0;
}

/** In `3 * 12 + 5 = 38 + 5 = 43` the working from the wrong link on is dropped, and 43 is the mistake. */
function inChain(step: string, { claim }: Check): Mistake | null {
  const isRefuted = ({ left, right }: Link): boolean =>
    left !== null && right !== null && claim.startsWith(left.text) && claim.endsWith(` ${right.text}`);
  const chain = readChains(step).find((links) => links.some(isRefuted)) ?? [];
  const tail = chain.slice(chain.findIndex(isRefuted));
  const [first, last] = [tail[0], tail.at(-1)];
  // In `38 = 3 * 12`, either side may be the wrong one.
  if (!first?.left?.expression || isLone(first.left.expression) || !last?.right) return null;
  if (!tail.every(({ relation }) => relation === "=" || relation === "≈")) return null;

  const [stated, ...others] = step.slice(last.right.start, last.right.end).matchAll(VALUE);
  const standsAlone = !/[a-z√π^!]/i.test(last.right.source.replace(/\\[dt]?frac/g, ""));
  if (!stated || others.length > 0 || !standsAlone) return null;
  const start = last.right.start + stated.index - (last.position - first.position);
  const direct = step.slice(0, first.position) + step.slice(last.position);
  return { step: direct, start, end: start + stated[0].length };
}

/** A claim in words ends on its result: "the remainder of 17 divided by 5 is 3". */
function inClaim(step: string, { kind, claim }: Check): Mistake | null {
  const claimed = claim.match(VALUE);
  if (!claimed || NOT_ONE_RESULT.has(kind)) return null;
  // The claim is quoted without its markup, so it is found by its values.
  const found = [...step.matchAll(VALUE)];
  const start = found.findIndex((_, at) => claimed.every((value, next) => found[at + next]?.[0] === value));
  const last = start < 0 ? undefined : found[start + claimed.length - 1];
  return last ? { step, start: last.index, end: last.index + last[0].length } : null;
}

function sentenceAt(step: string, index: number): Span {
  const sentences = [...readLines(step, "score")].flatMap(sentencesOf);
  return sentences.find(({ start, end }) => start <= index && index < end) ?? { start: 0, end: step.length };
}

function states(text: string, value: string): boolean {
  return text.match(VALUE)?.includes(value) ?? false;
}

/** With the solver's own kind of fraction, thousands separator and number of decimals. */
function writtenLike(wrong: string, value: string): string {
  if (value.includes("/")) {
    const command = /\\[dt]?frac/.exec(wrong)?.[0];
    return command ? value.replace(/(\d+)\/(\d+)/, `${command}{$1}{$2}`) : value;
  }
  const [whole = "", decimals = ""] = value.split(".");
  const grouped = whole.replace(/\B(?=(?:\d{3})+$)/g, /\{,\}|,/.exec(wrong)?.[0] ?? "");
  const padded = decimals.padEnd(decimalsOf(wrong), "0");
  return padded ? `${grouped}.${padded}` : grouped;
}
