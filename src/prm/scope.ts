import { readFileSync } from "node:fs";
import { countsOf, sum } from "../core/numbers.js";
import { packagePath } from "../core/package-path.js";
import { DRAWING } from "./features/relevance.js";

/**
 * The problems that a PRM may be limited to, in English. `maths` is school and competition mathematics. `quantitative`
 * adds whatever else gives numbers and asks for one, as in finance or physics, but not options, code, dates or puzzles.
 */
export const LIMITED_SCOPES = ["maths", "quantitative"] as const;
export type LimitedScope = (typeof LIMITED_SCOPES)[number];

/** A logistic model of whether a problem is outside a scope. `bench/scope` fits it. */
interface ScopeModel {
  readonly bias: number;
  readonly weights: Readonly<Record<string, number>>;
}

const CHARACTERS_READ = 4_000;
const OPTION = /^\(?[A-J][):]/;
const LISTS_OPTIONS = /(?:^|[\s(])A[).:] [\s\S]{1,600}[\s(]B[).:] /;
/** A LaTeX command, the label of an option, a number, a word or a sign. */
const TOKEN = /\\[a-zA-Z]+|\([A-J]\)|\b[A-J][):] |\d+(?:[.,:/]\d+)*|\p{Script=Han}|\p{L}+|[^\s\p{L}\d]/gu;

/** A bare calculation has too few words for the model to go by. */
const CALCULATION =
  /^(?=.*\d)(?:(?:what(?: is|['’]s)|calculate|compute|evaluate|the|(?:square|cube) root|of|sqrt|[a-z])\b|[\d\s.,?=+*/^%()×÷−-]){3,200}$/i;

const shipped = new Map<LimitedScope, ScopeModel>();

/** The solution has no say, so all solutions of a problem are judged alike, and none can escape by changing the subject. */
export function isWithin(scope: LimitedScope | "any", problem: string): boolean {
  if (scope === "any" || CALCULATION.test(problem.slice(0, CHARACTERS_READ)) || fits("maths", problem))
    return true;
  return (
    scope === "quantitative" && !LISTS_OPTIONS.test(problem.slice(0, CHARACTERS_READ)) && fits(scope, problem)
  );
}

export function scopeFile(scope: LimitedScope): string {
  return packagePath(`models/${scope}-scope.json`);
}

function fits(scope: LimitedScope, problem: string): boolean {
  const model = shipped.get(scope) ?? (JSON.parse(readFileSync(scopeFile(scope), "utf8")) as ScopeModel);
  shipped.set(scope, model);
  const { bias, weights } = model;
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
