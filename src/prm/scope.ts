import { readFileSync } from "node:fs";
import { countsOf, sum } from "../core/numbers.js";
import { packagePath } from "../core/package-path.js";
import { DRAWING } from "./features/relevance.js";

/** A logistic model of whether a problem is of another kind than those of GSM8K and MATH. `bench/scope` fits it. */
interface ScopeModel {
  readonly bias: number;
  readonly weights: Readonly<Record<string, number>>;
}

export const SCOPE_MODEL = packagePath("models/maths-scope.json");

const CHARACTERS_READ = 4_000;
const OPTION = /^\(?[A-J][):]/;
/** A LaTeX command, the label of an option, a number, a word or a sign. */
const TOKEN = /\\[a-zA-Z]+|\([A-J]\)|\b[A-J][):] |\d+(?:[.,:/]\d+)*|\p{Script=Han}|\p{L}+|[^\s\p{L}\d]/gu;

let shipped: ScopeModel | undefined;

/**
 * Whether a problem is school or competition mathematics, in English. The solution has no say, so all solutions of a
 * problem are judged alike, and none can escape its score by changing the subject.
 */
export function isMaths(problem: string): boolean {
  shipped ??= JSON.parse(readFileSync(SCOPE_MODEL, "utf8")) as ScopeModel;
  const { bias, weights } = shipped;
  const features = featuresOf(problem, (term) => Object.hasOwn(weights, term));
  return bias + sum(features.map(([term, value]) => value * (weights[term] ?? 0))) < 0;
}

/** The problem's distinct tokens, with each number reduced to its shape. */
export function tokensOf(problem: string): Set<string> {
  const tokens = problem.slice(0, CHARACTERS_READ).replace(DRAWING, "").match(TOKEN) ?? [];
  return new Set(tokens.map((token) => (OPTION.test(token) ? "(A)" : token.replace(/\d+/g, "0"))));
}

/** A bag of terms. The unknown ones are counted by their look, which is what tells a field that was never seen. */
export function featuresOf(problem: string, isKnown: (term: string) => boolean): [string, number][] {
  const terms = [...tokensOf(problem)].map((token) => {
    if (isKnown(token.toLowerCase())) return token.toLowerCase();
    return /^[A-Z][a-z]+$/.test(token) ? "<name>" : /^[a-z]+$/.test(token) ? "<word>" : "<other>";
  });
  return [...countsOf(terms)].map(([term, count]) => [term, count / Math.sqrt(terms.length)]);
}
