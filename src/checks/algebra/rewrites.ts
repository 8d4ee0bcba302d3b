import type { Expression } from "../../math/expression/tree.js";
import { type Finding, spanOf } from "../finding.js";
import { type Context, canRefute, claimOf, nodesIn } from "./context.js";
import {
  alwaysHeld,
  counterexampleOf,
  followsFromSome,
  heldAwayFromZero,
  isIdentity,
  type Trial,
  tryIdentity,
} from "./entailment.js";
import { isAbsurd, isExpansion, isValue, lengthOf } from "./shapes.js";
import type { Relation, Statement } from "./statements.js";
import { equationsOf, isName, sameUnknowns } from "./terms.js";

/** Judges the links of a chain that rewrite one expression as another in the same unknowns. */
export function checkRewrites(statement: Statement, context: Context): Finding[] {
  const { relations } = statement;
  const { budget } = context;
  const trialsByLink = relations.map(({ terms: [left, right], equations }): Trial[] =>
    left?.unknowns.length && right?.unknowns.length
      ? equations.map((equation) => tryIdentity(equation, budget))
      : [],
  );
  const hasHiddenCondition = relations.flatMap(nodesIn).some(hidesCondition);
  const ownIdentities = new Set(
    relations.flatMap(({ equations }, index) => (trialsByLink[index]?.some(alwaysHeld) ? equations : [])),
  );

  return relations.flatMap((relation, index): Finding[] => {
    const found = { kind: "rewrite", claim: claimOf(relation), ...spanOf(relation) };
    const trials = trialsByLink[index] ?? [];
    if (trials.some(alwaysHeld)) return [{ ...found, status: "verified" }];

    const [[trial], [equation]] = [trials, relation.equations];
    // A sample may hit a root by chance, but a rule that is true over a range holds at more.
    if (!equation || !trial || trials.some(({ held, failed }) => failed.length <= held.length)) return [];
    if (!isMeantAsIdentity(statement, index, ownIdentities.size > 0, context)) return [];
    if (hasHiddenCondition || !canRefute([relation], context)) return [];

    // `√(a²) = -a` is right where the text has made `a` negative.
    if (alwaysHeld(tryIdentity(equation, budget, -1))) return [];

    // A misprint is harmless where the chain goes on as if the link had been right.
    if (isRecovered(relations, index, context)) return [];

    const earlier = [
      ...context.facts,
      ...relations.slice(Math.max(0, index - 4), index).flatMap(({ equations }) => equations),
    ];
    // A value that had been put in would have taken its unknown away.
    const facts = earlier.filter((fact) => !isValue(fact) && !ownIdentities.has(fact));
    if (
      followsFromSome(facts, [], equation, budget, heldAwayFromZero(equation.unknowns)) ||
      budget.remaining <= 0
    )
      return [];
    const counterexample = counterexampleOf(trial, equation.unknowns);
    return [{ ...found, status: "refuted", counterexample, isInference: index > 0 }];
  });
}

function isRecovered(relations: readonly Relation[], index: number, { budget }: Context): boolean {
  const hasIdentity = (from: number, to: number): boolean => {
    const [left, right] = [relations[from]?.terms[0], relations[to]?.terms[1]];
    return !!left && !!right && equationsOf(left, right).some((equation) => isIdentity(equation, budget));
  };
  return hasIdentity(index, index + 1) || hasIdentity(index - 1, index);
}

const rewriting =
  /\b(?:expand|factor|simplif|combin|distribut|rewrit|multipl|like terms|complet\w+ the square|common denominator)/i;
/** In nodes of a tree: `2(x + 1) + 3` has 7. */
const [shortestWorked, shortestHeavy] = [7, 15];

/** Most signs of equality between unknowns state a condition. These are the places where one does not. */
function isMeantAsIdentity(
  { relations, lead }: Statement,
  index: number,
  hasTrueRewrite: boolean,
  context: Context,
): boolean {
  const relation = relations[index];
  const [left, right] = relation?.terms ?? [];
  const equation = relation?.equations[0];
  if (!left || !right || !equation || !sameUnknowns(left, right) || isName(left) || isName(right))
    return false;
  if (relation.verbal || !context.notation.hasEquations) return true;
  const sentence =
    lead
      .slice(-160)
      .split(/\.\s+(?=\w)/)
      .at(-1) ?? "";
  const namesEquation = /\bequat|both sides|\bsolv|\bset/i.test(sentence);
  const isAnnounced = rewriting.test(sentence) && !namesEquation;
  const isShortened = lengthOf(left) > lengthOf(right);

  if (isAbsurd(equation, context.budget))
    return relations.length > 1 || isAnnounced || (isShortened && !namesEquation);
  // In `5 m × 4 m = 20 m` the letter is a unit, and only the number can be wrong.
  if (/\d [a-zL](?![a-z])/.test(right.side.source)) return false;
  if (isExpansion(equation, context.budget) && (index > 0 || isAnnounced)) return true;
  if (index === 0) {
    // The first link of a chain is where an equation is set up, unless it already does heavy work.
    const endsInUnknowns = Boolean(relations.at(-1)?.terms[1]?.unknowns.length);
    return (
      (hasTrueRewrite || isAnnounced) &&
      endsInUnknowns &&
      Math.min(lengthOf(left), lengthOf(right)) >= shortestHeavy
    );
  }
  return (
    hasTrueRewrite ||
    (lengthOf(left) >= shortestWorked &&
      (isAnnounced || /substitut/i.test(lead) || lengthOf(left) > lengthOf(right) + 3))
  );
}

/** The signs of `|x|` and `(-1)^n` are settled in words, and a sum's term has no clear end. */
function hidesCondition(node: Expression): boolean {
  if (node.kind === "binary")
    return node.operator === "^" && node.left.kind === "unary" && node.right.kind !== "number";
  return node.kind === "series" || (node.kind === "call" && node.name === "abs");
}
