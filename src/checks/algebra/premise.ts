import type { Equation } from "../../math/expression/equation.js";
import type { Context } from "./context.js";
import { isTidy, isValue } from "./shapes.js";
import type { Relation, Statement } from "./statements.js";
import { sameUnknowns } from "./terms.js";
import { opensCase, pointsToEquation, reworksEquation } from "./transitions.js";

/** An equation, and the earlier one in the same unknowns that it seems to come from. */
export interface Inference {
  premise: Relation;
  conclusion: Relation;
  /** The likeliest reading of each. */
  from: Equation;
  to: Equation;
  isAdjacent: boolean;
  /** Whether the writer says that it follows. If not, it may be verified but never refuted. */
  isClaimed: boolean;
}

const maxUnknowns = 5;
const announcesList =
  /\b(?:equations|system|these|components|coefficients|conditions|cases|possibilities)\b/i;

export function inferenceOf(statement: Statement, context: Context): Inference | null {
  const unknowns = statement.ends?.equations[0]?.unknowns ?? [];
  let transition = statement.transition;
  let isAdjacent = true;

  for (const earlier of context.recent.toReversed()) {
    const pair = pairOf(earlier, statement);
    // In `x = 2 or x = 3`, the second root comes from wherever the first did.
    if (pair && isValue(pair.from) && isValue(pair.to) && transition === "alternative")
      transition = earlier.transition;
    else if (pair)
      return {
        ...pair,
        isAdjacent,
        isClaimed: isClaimed({ ...pair, isAdjacent }, { ...statement, transition }, earlier, context),
      };
    else if (isAside(earlier, unknowns)) isAdjacent = false;
    else return null;
  }
  return null;
}

type Pair = Pick<Inference, "premise" | "conclusion" | "from" | "to">;

function pairOf(earlier: Statement, later: Statement): Pair | null {
  for (const conclusion of [later.relations[0], later.ends]) {
    for (const premise of [earlier.ends, earlier.relations.at(-1)]) {
      const [from, to] = [premise?.equations[0], conclusion?.equations[0]];
      if (!premise || !conclusion || !from || !to || !sameUnknowns(from, to)) continue;
      if (to.unknowns.length > 0 && to.unknowns.length <= maxUnknowns)
        return { premise, conclusion, from, to };
    }
  }
  return null;
}

/** Whether it is understood and about something else, as are the quadratic formula and its `a = 1, b = 5`. */
function isAside({ lead, relations }: Statement, unknowns: readonly string[]): boolean {
  const isUnrelated = (equation: Equation): boolean =>
    equation.unknowns.join().includes("a,b,c") || !equation.unknowns.some((name) => unknowns.includes(name));
  return (
    !opensCase(lead) &&
    relations.every(({ terms, equations }) => !terms.includes(null) && equations.every(isUnrelated))
  );
}

/** Another equation that could be the source of whatever follows from this one. */
const isRival = (fact: Equation, premise: Equation): boolean =>
  fact !== premise && fact.unknowns.some((name) => premise.unknowns.includes(name));

function isClaimed(
  { premise, conclusion, from, to, isAdjacent }: Pair & { isAdjacent: boolean },
  { transition, lead }: Statement,
  earlier: Statement,
  { deriving, facts }: Context,
): boolean {
  // What follows a finished value is another root, another case or another use of the name.
  if (isValue(from)) return false;
  if (pointsToEquation(lead) && facts.some((fact) => isRival(fact, from))) return false;
  if (transition === "line" && announcesList.test(earlier.lead.slice(-120))) return false;
  if (to.unknowns.length === 1) {
    const isQuadraticFormula = /(?:\\pm|±) *(?:\\sqrt|√)/.test(conclusion.right?.source ?? "") && isValue(to);
    if (isQuadraticFormula && !opensCase(lead)) return true;
    if (transition === "alternative") return isAdjacent && /,\W*or\b/.test(lead);
    return isAdjacent
      ? transition !== "break"
      : transition === "manipulation" || transition === "combination";
  }
  // `abc` may be a numeral of three digits.
  if (!isAdjacent || /^[a-z]{3,}$/i.test(premise.left?.source ?? "")) return false;
  // With several unknowns, "subtract" may only be telling the problem's story.
  if (transition === "manipulation") return reworksEquation(lead) && !/\b(?:since|because)\b/i.test(lead);
  // `m/n = 3/5 ⇒ m + n = 8` rests on their being whole numbers.
  if (transition === "arrow") return !/^[a-z](?: ?\+ ?[a-z])+$/i.test(conclusion.left?.source ?? "");
  // Lines in several unknowns are a system, unless a derivation is under way.
  return transition === "line" && deriving && !isTidy(from);
}
