import type { Mention } from "../../prm/features/mentions.js";
import { type Calculation, isNumber, isOperator, type Term, type Token } from "./calculations.js";
import { nearMisses, written } from "./numerals.js";
import { type Change, exchange, spelt, substitution } from "./rewrite.js";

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
const MOST_KNOWN = 8;
const INVERSES: Record<Term, Term> = { "+": "-", "-": "+", "*": "/", "/": "*" };
const COMPARES = /\b(?:than|as (?:many|much|\w+ as)|times (?:the|his|her)|twice|half)\b/i;

/** A token of a calculation, and what the solution had established before that. */
export interface Site {
  readonly step: string;
  readonly calculation: Calculation;
  readonly token: Token;
  readonly givens: readonly number[];
  /** Each number of the problem, in its words. */
  readonly mentions: readonly Mention[];
  readonly earlier: readonly Calculation[];
}

type Mistake = (site: Site) => Change[];

/** Every way to get a calculation wrong. */
export const MISTAKES = {
  quantity: ofOperand((value, site) => knownAt(site).filter((other) => other !== staleFor(value, site))),
  sign: ofOperator((adds) => (adds ? ["+", "-"] : [])),
  operation: ofOperator((adds) => (adds ? ["*", "/"] : ["+", "-", "*", "/"])),
  // To use what went into a result, and not the result, drops the condition that its calculation applied.
  dropped: (site) => [
    ...ofOperand((value) => [staleFor(value, site)].filter(isNumber))(site),
    ...withoutOperand(site),
  ],
  unit: ofOperand((value, { givens }) => [
    ...(givens.includes(value) ? [] : (WRONG_FACTORS.get(value) ?? [])),
    ...(Number.isInteger(value) ? [] : [value * 10, value / 10]),
  ]),
  // A comparison is read the wrong way round, or a share is taken for what it leaves.
  misread: (site) => [
    ...ofOperator(() => (appliesComparison(site) ? [INVERSES[site.token.term] as Term] : []))(site),
    ...ofOperand((value) => restOf(value, site))(site),
  ],
  invented: ofOperand(nearMisses),
  extra_term: ofResult((site) =>
    knownAt(site).flatMap((value) => ["+", "-", "*"].map((sign) => extended(site, sign, value))),
  ),
  swapped: ofResult(({ step, calculation }) => {
    const [first, operator, second, more] = calculation.tokens;
    const ordered = !more && ["-", "/"].includes(String(operator?.term));
    return ordered && first && second ? [exchange(step, calculation, first, second)] : [];
  }),
  // These two change only the result. A step whose calculation is skipped is for the caller to leave out.
  slip: ofResult(({ calculation }) => nearMisses(calculation.result.term).map(comingTo)),
  skipped: ofResult(({ calculation }) =>
    calculation.tokens
      .map(({ term }) => term)
      .filter(isNumber)
      .slice(0, 1)
      .map(comingTo),
  ),
} satisfies Record<string, Mistake>;

export type MistakeKind = keyof typeof MISTAKES;

function ofOperand(others: (value: number, site: Site) => Term[]): Mistake {
  return (site) => {
    const { token, calculation } = site;
    return isNumber(token.term) && token !== calculation.result
      ? replacements(site, others(token.term, site))
      : [];
  };
}

function ofOperator(others: (adds: boolean) => Term[]): Mistake {
  return (site) => {
    if (!isOperator(site.token.term)) return [];
    const terms = others("+-".includes(`${site.token.term}`));
    return replacements(site, opensFraction(site) ? terms.filter((term) => term !== "/") : terms);
  };
}

/** `60 / 1/3` can be read in two ways. */
function opensFraction({ calculation: { tokens }, token }: Site): boolean {
  const at = tokens.indexOf(token);
  return tokens[at + 2]?.term === "/" || tokens[at + 3]?.term === ")/(";
}

function ofResult(mistake: Mistake): Mistake {
  return (site) => (site.token === site.calculation.result ? mistake(site) : []);
}

function knownAt({ givens, earlier }: Site): number[] {
  return [...givens, ...earlier.map(({ result }) => result.term)].slice(-MOST_KNOWN);
}

/** Whether the number after an operator is one by which the problem compares two things. */
function appliesComparison({ calculation: { tokens }, token, mentions }: Site): boolean {
  const operand = tokens[tokens.indexOf(token) + 1]?.term;
  return mentions.some(
    ({ value, spelt, after }) => value === operand && (spelt ? value <= 4 : COMPARES.test(after)),
  );
}

/** 80 for the problem's 20%, and 0.8 for 0.2. */
function restOf(operand: number, { mentions }: Site): number[] {
  const shares = mentions.filter(({ percent, value }) => percent && value < 100).map(({ value }) => value);
  if (shares.includes(operand)) return [100 - operand];
  return shares.includes(Number(written(operand * 100))) ? [Number(written(1 - operand))] : [];
}

/** What the calculation that gave `value` started from. */
function staleFor(value: number, { earlier }: Site): Term | undefined {
  return earlier.findLast(({ result }) => result.term === value)?.tokens[0]?.term;
}

function replacements({ step, calculation, token }: Site, terms: readonly Term[]): Change[] {
  const others = [...new Set(terms)].filter((term) => term !== token.term);
  return others.map((term) => substitution(step, calculation, token, term));
}

/** Leaves out an operator and the number after it, where a calculation is still left. */
function withoutOperand({ calculation: { tokens }, token }: Site): Change[] {
  const at = tokens.indexOf(token);
  const [previous, operand] = [tokens[at - 1], tokens[at + 1]];
  const operands = tokens.filter(({ term }) => isNumber(term)).length;
  if (!isOperator(token.term) || operands < 3 || tokens[at + 2]?.term === "%") return [];
  if (!previous || !operand || !isNumber(operand.term)) return [];
  const terms = tokens.toSpliced(at, 2).map(({ term }) => term);
  return [{ terms, from: operand.term, patches: [{ start: previous.end, end: operand.end, text: "" }] }];
}

function extended({ step, calculation: { tokens } }: Site, sign: string, value: number): Change {
  const end = tokens.at(-1)?.end ?? 0;
  const text = ` ${spelt(step, sign).trim()} ${written(value)}`;
  return { terms: [...tokens.map(({ term }) => term), sign, value], patches: [{ start: end, end, text }] };
}

function comingTo(value: number): Change {
  return { terms: [value], patches: [] };
}
