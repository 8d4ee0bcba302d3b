import { givensOf } from "../../prm/features/mentions.js";
import { resultOf } from "../synthesis/calculator-notes.js";
import { type Calculation, calculationsIn, isNumber, isOperator, type Token } from "./calculations.js";
import type { ReferenceSolution } from "./reference.js";
import { type Change, carriedThrough, substitution } from "./rewrite.js";

export type EditKind = "quantity" | "operation" | "sign" | "unit" | "dropped";

/** One way to change one calculation. It may well leave the step true: the oracle decides. */
export interface Edit {
  readonly kind: EditKind;
  readonly at: number;
  /** What a policy can know of it without writing it out. */
  traits(): string[];
  /** All the steps, with the change carried through. Null where that leaves a calculation with no value. */
  apply(): string[] | null;
}

/** What is taken for each conversion factor: 100 minutes to the hour, five days to the week. */
const WRONG_FACTORS = new Map([
  [7, [5]],
  [12, [10, 6]],
  [24, [12, 60]],
  [52, [48, 12]],
  [60, [100, 30, 3600]],
  [100, [10, 1000]],
  [365, [360, 52]],
  [1000, [100]],
]);
/** A long solution would otherwise offer more edits than a policy could weigh. */
const MOST_CALCULATIONS = 12;
const MOST_KNOWN = 8;

/** A calculation, and what the solution had established before it. */
interface Site {
  readonly step: string;
  readonly calculation: Calculation;
  readonly givens: readonly number[];
  readonly earlier: readonly Calculation[];
}

interface Slip extends Change {
  readonly kind: EditKind;
  /** The token that goes, and what comes in its place. */
  readonly token: Token;
  readonly term?: Token["term"];
}

export function editsOf(reference: ReferenceSolution): Edit[] {
  const givens = givensOf(reference.problem).map(({ value }) => value);
  const places = reference.steps.flatMap((step, at) =>
    calculationsIn(step).map((calculation) => ({ step, at, calculation })),
  );
  return places.slice(0, MOST_CALCULATIONS).flatMap(({ step, at, calculation }, index) => {
    const site = {
      step,
      calculation,
      givens,
      earlier: places.slice(0, index).map((place) => place.calculation),
    };
    return calculation.tokens
      .flatMap((token) => (isNumber(token.term) ? operandSlips(site, token) : operatorSlips(site, token)))
      .map((slip) => ({
        kind: slip.kind,
        at,
        traits: () => [
          ...traitsOf(site, slip),
          `calculations left ${Math.min(2, places.length - 1 - index)}`,
        ],
        apply: () => carriedThrough(reference, at, calculation, slip),
      }));
  });
}

function operandSlips(site: Site, token: Token): Slip[] {
  const value = token.term as number;
  const known = [...site.givens, ...site.earlier.map(({ result }) => result.term)].slice(-MOST_KNOWN);
  // To use what went into a result, and not the result, drops the condition that its calculation applied.
  const stale = site.earlier.findLast(({ result }) => result.term === value)?.tokens[0]?.term;
  const factors = site.givens.includes(value) ? [] : (WRONG_FACTORS.get(value) ?? []);
  const scaled = Number.isInteger(value) ? [] : [value * 10, value / 10];
  return [
    ...replacements(
      site,
      token,
      "quantity",
      known.filter((other) => other !== stale),
    ),
    ...replacements(site, token, "dropped", isNumber(stale) ? [stale] : []),
    ...replacements(site, token, "unit", [...factors, ...scaled]),
  ];
}

function operatorSlips(site: Site, token: Token): Slip[] {
  if (!isOperator(token.term)) return [];
  const adds = token.term === "+" || token.term === "-";
  return [
    ...replacements(site, token, "sign", adds ? ["+", "-"] : []),
    ...replacements(site, token, "operation", adds ? ["*", "/"] : ["+", "-", "*", "/"]),
    ...withoutOperand(site.calculation, token),
  ];
}

function replacements(
  { step, calculation }: Site,
  token: Token,
  kind: EditKind,
  terms: Token["term"][],
): Slip[] {
  return [...new Set(terms)]
    .filter((term) => term !== token.term)
    .map((term) => ({ kind, token, term, ...substitution(step, calculation, token, term) }));
}

/** Leaves out an operator and the number after it, where a calculation is still left. */
function withoutOperand({ tokens }: Calculation, operator: Token): Slip[] {
  const at = tokens.indexOf(operator);
  const [previous, operand] = [tokens[at - 1], tokens[at + 1]];
  const operands = tokens.filter(({ term }) => isNumber(term)).length;
  if (operands < 3 || !previous || !operand || !isNumber(operand.term) || tokens[at + 2]?.term === "%")
    return [];
  const terms = tokens.toSpliced(at, 2).map(({ term }) => term);
  return [
    {
      kind: "dropped",
      token: operand,
      terms,
      patches: [{ start: previous.end, end: operand.end, text: "" }],
    },
  ];
}

function traitsOf(
  { step, calculation, givens, earlier }: Site,
  { kind, token, term, terms }: Slip,
): string[] {
  const roleOf = (each: Token["term"] | undefined): string => {
    if (!isNumber(each)) return each ?? "nothing";
    const made = earlier.findLastIndex(({ result }) => result.term === each);
    const origin =
      made < 0 ? (givens.includes(each) ? "given" : "constant") : `result ${made === earlier.length - 1}`;
    const uses = (calculations: readonly Calculation[]): boolean =>
      calculations.some(({ tokens }) => tokens.some((t) => t.term === each));
    return `${origin} ${uses(earlier) ? "spent" : "fresh"} ${each !== token.term && uses([calculation]) ? "twice" : "once"}`;
  };
  const [before, after] = [calculation.result.term, resultOf(terms) ?? Number.NaN];
  const whole = `${Number.isInteger(before)} ${Number.isInteger(after)}`;
  const operators = terms.filter(isOperator).slice(0, 3).join("");
  const words =
    step
      .slice(0, calculation.result.end)
      .toLowerCase()
      .match(/[a-z]{3,}/g) ?? [];
  return [
    `kind ${kind}`,
    `from ${roleOf(token.term)}`,
    `to ${roleOf(term)}`,
    `${kind} in ${operators}`,
    `whole ${whole}`,
    `sign ${Math.sign(after)}`,
    `ratio ${Math.max(-4, Math.min(4, Math.round(Math.log2(Math.abs(after / before)))))}`,
    `seen ${roleOf(after)}`,
    `calculations before ${Math.min(2, earlier.length)}`,
    ...words.slice(-4).map((word) => `${operators} after ${word}`),
  ];
}
