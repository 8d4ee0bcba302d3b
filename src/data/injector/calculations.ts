import { evaluate } from "../../math/expression/evaluate.js";
import { parseExpression } from "../../math/expression/parse.js";
import { toReal } from "../../math/expression/value.js";
import { NUMERAL, numeralValue, written } from "./numerals.js";

/** A number, an operator or a bracket. */
export type Term = number | string;

/** A term where a step writes it. */
export interface Token {
  readonly term: Term;
  readonly start: number;
  readonly end: number;
}

/** A true calculation such as `3 boxes × 12 = 36`, located so that it can be rewritten in the step's own style. */
export interface Calculation {
  readonly tokens: readonly Token[];
  readonly result: Token & { readonly term: number };
}

const SPELLINGS: readonly (readonly [term: string, pattern: string])[] = [
  ["", String.raw`\\text\{[^{}]*\}|\\(?:left|right|boxed\{|[()[\],;!])|\\?\$|\*\*|/[a-z]+`],
  ["label", String.raw`step \d+`],
  ["number", NUMERAL.source],
  ["*", String.raw`[*×·]|\\times|\\cdot|(?<![a-z])x(?= ?\\?\$?[\d(.])`],
  ["/", String.raw`[/÷]|\\div`],
  [")/(", String.raw`\}\{`],
  ["+", String.raw`\+`],
  ["-", "[-−–]"],
  ["(", String.raw`\(|\\[dt]?frac\{`],
  [")", "[)}]"],
  ["%", String.raw`\\?%`],
  ["=", "="],
  ["word", "[a-z]{2,}"],
  ["other", String.raw`\S|\n`],
];
const LEXEME = new RegExp(SPELLINGS.map(([, pattern]) => `(${pattern})`).join("|"), "gi");
const ARITHMETIC = new Set<Term>(["+", "-", "*", "/", ")/(", "(", ")", "%"]);
const UNIT_WORDS = 3;
const LONGEST_CALCULATION = 40;

export const isNumber = (term: Term | undefined): term is number => typeof term === "number";
export const isOperator = (term: Term | undefined): boolean => ["+", "-", "*", "/"].includes(String(term));

export function calculationsIn(step: string): Calculation[] {
  const tokens = tokensOf(step);
  return tokens.flatMap((sign, at) => {
    const [result, next] = [tokens[at + 1], tokens[at + 2]?.term];
    if (sign.term !== "=" || !result || !isNumber(result.term) || isOperator(next) || next === "%") return [];
    const calculation = calculationEndingAt(
      tokens.slice(Math.max(0, at - LONGEST_CALCULATION), at),
      result.term,
    );
    return calculation ? [{ tokens: calculation, result: { ...result, term: result.term } }] : [];
  });
}

export function resultOf(terms: readonly Term[]): number | null {
  const expression = parseExpression(terms.join(" "));
  const value = expression && evaluate(expression);
  const real = value && toReal(value);
  return real === null ? null : Number(written(real));
}

/** Every number but those that only count the steps. */
export function numbersOf(step: string): Token[] {
  return tokensOf(step).filter(({ term }) => isNumber(term));
}

function tokensOf(step: string): Token[] {
  return [...step.matchAll(LEXEME)].flatMap((match) => {
    const kind = SPELLINGS.find((_, group) => match[group + 1] !== undefined)?.[0];
    const term = kind === "number" ? numeralValue(match[0]) : kind;
    return term === "" || term === undefined
      ? []
      : [{ term, start: match.index, end: match.index + match[0].length }];
  });
}

/** The longest run of arithmetic at the end of `before` that comes to `result`. */
function calculationEndingAt(before: readonly Token[], result: number): Token[] | null {
  let found: Token[] | null = null;
  const run: Token[] = [];
  for (let at = before.length - 1; at >= 0; at--) {
    const token = before[at] as Token;
    if (token.term === "word" && isUnit(before, at) && !isNumber(run[0]?.term)) continue;
    if (isNumber(token.term) ? isNumber(run[0]?.term) : !ARITHMETIC.has(token.term)) break;
    run.unshift(token);
    // To change one link of a chain such as `2 * 3 + 4 = 6 + 4 = 10` would break the link before it.
    const [earlier, previous] = [before[at - 2]?.term, before[at - 1]?.term];
    const chained = previous === "=" && (isNumber(earlier) || earlier === ")");
    const opens = (isNumber(token.term) || token.term === "(") && !chained;
    const operands = run.filter(({ term }) => isNumber(term)).length;
    if (opens && operands > 1 && resultOf(run.map(({ term }) => term)) === result) found = [...run];
  }
  return found;
}

function isUnit(tokens: readonly Token[], at: number): boolean {
  const owner = tokens.slice(Math.max(0, at - UNIT_WORDS), at).findLast(({ term }) => term !== "word");
  return isNumber(owner?.term);
}
