import type { Check } from "../../core/verify-schema.js";
import type { WorkBudget } from "../../math/expression/evaluate.js";
import { type Conventions, conventionsAfter, conventionsOfProblem } from "../conventions.js";
import { isOnTrial } from "../stance.js";
import { baseRules } from "./bases.js";
import { congruenceRules } from "./congruences.js";
import { mayHoldClaim } from "./cues.js";
import { factorRules } from "./factors.js";
import { checkFinalAnswer } from "./final-answer.js";
import { type Outline, outlineOf } from "./outline.js";
import { propertyRules } from "./properties.js";
import { quantityRules } from "./quantities.js";
import type { Claim, Rule } from "./rule.js";
import { setRules } from "./sets.js";
import { isMeant, standsAlone } from "./standing.js";
import { termOf } from "./term.js";

// Both are spent in order, so that a step's checks never depend on a later step.
const charactersPerSolution = 100_000;
const workPerSolution = 20_000;

const rules = [
  ...propertyRules,
  ...congruenceRules,
  ...quantityRules,
  ...factorRules,
  ...setRules,
  ...baseRules,
];

/** Checks of what each step says about particular numbers: that 91 is prime, or that 7 divides 50. */
export function checkClaims(problem: string, steps: readonly string[]): Check[][] {
  let unread = charactersPerSolution - problem.length;
  if (unread < 0) return steps.map(() => []);

  const budget = { remaining: workPerSolution };
  let conventions = conventionsOfProblem(problem);
  // A problem that itself makes a false claim has its own meaning for the words, or quotes a mistake.
  const falseGivens = checksOf(problem, budget).filter(({ status }) => status === "refuted");
  const isSafe = ({ kind, status }: Check): boolean =>
    status === "verified" ||
    !(falseGivens.some((given) => given.kind === kind) || hasOtherReading(kind, conventions));

  return steps.map((text, index) => {
    unread -= text.length;
    if (unread < 0 || budget.remaining <= 0) return [];
    conventions = conventionsAfter(conventions, text);
    return [...checksOf(text, budget), ...checkFinalAnswer(steps[index - 1] ?? "", text, budget)].filter(
      isSafe,
    );
  });
}

/** In base 3, "11 is even" is true. Modulo 5, so is "the sum of 3 and 4 is 2". */
function hasOtherReading(kind: string, { nonstandard, moduli }: Conventions): boolean {
  return nonstandard ? kind !== "base" : moduli.length > 0 && (kind === "aggregate" || kind === "answer");
}

function checksOf(text: string, budget: WorkBudget): Check[] {
  if (!mayHoldClaim(text)) return [];
  const outline = outlineOf(text);
  const checks = rules
    .flatMap((rule) => [...outline.shape.matchAll(rule.pattern)].map((match) => ({ rule, match })))
    .sort((a, b) => a.match.index - b.match.index)
    .flatMap(({ rule, match }) => checkOf(rule, match, outline, budget) ?? []);
  return [...new Map(checks.map((check) => [check.claim, check])).values()];
}

function checkOf(
  { kind, judge }: Rule,
  match: RegExpExecArray,
  outline: Outline,
  budget: WorkBudget,
): Check | null {
  const verdict = budget.remaining > 0 && standsAlone(match) && judge(claimOf(match, outline, budget));
  // With the budget spent, a test may have been cut short.
  if (!verdict || budget.remaining <= 0) return null;

  const { text, tokens, indexAt } = outline;
  const start = tokens[indexAt.get(match.index) ?? 0]?.start ?? 0;
  const end = tokens[(indexAt.get(match.index + match[0].length) ?? tokens.length) - 1]?.end ?? 0;
  const claim = quote(text.slice(start, end));
  if (verdict.holds) return { kind, status: "verified", claim };
  if (kind === "congruence" && isOnTrial(text, start)) return null;
  return isMeant(text, start, end) ? { kind, status: "refuted", claim, expected: verdict.expected } : null;
}

function claimOf({ groups }: RegExpExecArray, outline: Outline, budget: WorkBudget): Claim {
  const words: Claim["words"] = (group) => groups?.[group] ?? "";
  const terms: Claim["terms"] = (group) =>
    [...words(group).matchAll(/#(\d+)/g)].map(([, index]) =>
      termOf(outline.tokens[Number(index)]?.source ?? "", budget),
    );
  return {
    words,
    terms,
    integer: (group) => terms(group).at(-1)?.integer ?? null,
    within: (match) => claimOf(match, outline, budget),
    budget,
  };
}

/** The words as written, less the delimiters that the cut may have left unpaired. */
function quote(written: string): string {
  const plain = written
    .replace(/\\[()[\]]|\\?\$|\*\*|&/g, "")
    .replace(/\s+/g, " ")
    .trim();
  return plain.split("(").length > plain.split(")").length ? `${plain})` : plain;
}
