import {
  type Calculation,
  calculationsIn,
  isNumber,
  numbersOf,
  resultOf,
  type Term,
  type Token,
} from "./calculations.js";
import { numbersIn, written } from "./numerals.js";

/** A solution whose steps are all correct. It need not reach an answer. */
export interface ReferenceSolution {
  readonly problem: string;
  readonly steps: readonly string[];
}

/** New text for a span of a step. */
export interface Patch {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** A calculation's new terms, and the patches that write them. */
export interface Change {
  readonly terms: readonly Term[];
  readonly patches: readonly Patch[];
  /** The one term that goes, and what comes in its place. */
  readonly from?: Term;
  readonly to?: Term;
}

const LATEX: Record<string, string> = { "*": "\\times ", "/": "\\div " };

/** In the step's own notation. */
export function spelt(step: string, term: Term): string {
  const inLatex = /\\(?:times|cdot|div|[([])|\$[\d(][^$]*=[^$]*\d\$/.test(step);
  return isNumber(term) ? written(term) : (inLatex && LATEX[term]) || term;
}

/** Puts `term` in the place of one of a calculation's tokens. */
export function substitution(step: string, calculation: Calculation, token: Token, term: Term): Change {
  const text = spelt(step, term);
  return {
    terms: calculation.tokens.map((each) => (each === token ? term : each.term)),
    patches: [{ ...token, text: step[token.end] === " " ? text.trim() : text }],
    from: token.term,
    to: term,
  };
}

/** Makes two of a calculation's numbers change places. */
export function exchange(step: string, calculation: Calculation, first: Token, second: Token): Change {
  const other = (token: Token): Token => (token === first ? second : token === second ? first : token);
  return {
    terms: calculation.tokens.map((token) => other(token).term),
    patches: [first, second].map((token) => ({
      ...token,
      text: step.slice(other(token).start, other(token).end),
    })),
  };
}

export function patched(text: string, patches: readonly Patch[]): string {
  return patches
    .toSorted((a, b) => b.start - a.start)
    .reduce((result, { start, end, text }) => result.slice(0, start) + text + result.slice(end), text);
}

/**
 * The steps with one calculation changed, and all that follows worked out again from its new result, so that the
 * arithmetic still holds. Null where some calculation then has no value that can be written as a plain number.
 */
export function carriedThrough(
  { problem, steps }: ReferenceSolution,
  at: number,
  calculation: Calculation,
  change: Change,
): string[] | null {
  const givens = new Set(numbersIn(problem));
  const changed = new Map<number, number>();
  const rewritten = steps.slice(0, at);
  for (const [index, step] of [...steps.entries()].slice(at)) {
    // In the edited step, what comes before the calculation knows nothing of its result.
    const from = index === at ? calculation.result.start : 0;
    const calculations = new Map(calculationsIn(step).map((each) => [each.result.start, each]));
    const patches = index === at ? [...change.patches] : [];
    for (const { term, start, end } of numbersOf(step).filter((number) => number.start >= from)) {
      let value = changed.get(term as number) ?? term;
      const own = calculations.get(start);
      if (own) {
        const carried = own.tokens.map((token) => changed.get(token.term as number) ?? token.term);
        const result = resultOf(index === at && start === from ? change.terms : carried);
        if (result === null || !(Math.abs(result) < 1e15)) return null;
        value = result;
        // Where a result equals a given, a later calculation may mean either, and is left alone.
        if (!givens.has(own.result.term)) changed.set(own.result.term, result);
      }
      if (value !== term) patches.push({ start, end, text: written(value as number) });
    }
    rewritten.push(patched(step, patches));
  }
  return rewritten;
}
