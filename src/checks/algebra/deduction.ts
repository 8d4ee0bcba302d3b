import { bindingsAt } from "../../math/expression/compile.js";
import type { Equation } from "../../math/expression/equation.js";
import { type Finding, spanOf } from "../finding.js";
import { type Context, canRefute, claimOf } from "./context.js";
import {
  alwaysHeld,
  counterexampleOf,
  followsFromSome,
  heldAwayFromZero,
  heldSomewhere,
  isIdentity,
  neverHeld,
  type Trial,
  tryPremises,
} from "./entailment.js";
import { checkSolvedInequality } from "./inequalities.js";
import { type Inference, inferenceOf } from "./premise.js";
import { isMultipleOf, isRational, isRoundedOff, isValue } from "./shapes.js";
import type { Statement } from "./statements.js";
import type { System } from "./system.js";
import { sameUnknowns } from "./terms.js";

const quickTries = 4;

/** Whether a statement follows from the one before it or, failing that, from the latest equations together. */
export function checkInference(statement: Statement, context: Context & { system: System }): Finding[] {
  const deduction = checkDeduction(statement, context) ?? checkSolvedInequality(statement, context);
  const system = context.system.add(statement, context);
  return [deduction ?? system].filter((finding) => finding !== null);
}

/** Whether an equation follows from the last one in the same unknowns. */
function checkDeduction(statement: Statement, context: Context): Finding | null {
  const { budget } = context;
  const inference = inferenceOf(statement, context);
  if (!inference) return null;
  const { premise, conclusion, from, to } = inference;
  // An identity is no condition on its unknowns: it follows from anything, and nothing follows from it.
  if (claimOf(premise) === claimOf(conclusion) || isIdentity(from, budget) || isIdentity(to, budget))
    return null;

  const claim = `${claimOf(premise)} ⇒ ${claimOf(conclusion)}`;
  const found = { kind: "equation", claim, isInference: true, ...spanOf(conclusion) };
  // Either may have more solutions: squaring adds some, and taking a root drops some.
  const directions = premise.equations.flatMap((a) =>
    conclusion.equations.flatMap(
      (b) =>
        [
          [a, b],
          [b, a],
        ] as const,
    ),
  );
  if (directions.some(([a, b]) => alwaysHeld(tryPremises([a], b, budget, quickTries))))
    return { ...found, status: "verified" };
  if (!inference.isClaimed || !canRefute([premise, conclusion], context)) return null;

  const trials = directions.map(([a, b]) => tryPremises([a], b, budget));
  const [forward] = trials;
  if (!forward || isExcused(inference, statement, trials, context) || budget.remaining <= 0) return null;
  return { ...found, status: "refuted", counterexample: counterexampleOf(forward, to.unknowns) };
}

function isExcused(
  { conclusion, from, to, isAdjacent }: Inference,
  { transition }: Statement,
  trials: Trial[],
  { facts, coming, budget }: Context,
): boolean {
  if (trials.some(({ failed }) => failed.length === 0)) return true;
  // Polynomials that share only some roots were not made from each other. Other functions have branches.
  const overlaps = !trials.every(neverHeld);
  if (overlaps && !(isRational(from) && isRational(to) && isAdjacent && transition !== "combination"))
    return true;
  if (transition !== "line" && trials[0]?.failed.some((point) => isRoundedOff(to, bindingsAt(point))))
    return true;

  // A misprint is harmless where the step goes on as if the line had been right.
  const next = coming
    .flatMap(({ ends }) => ends?.equations ?? [])
    .filter((equation) => sameUnknowns(equation, to));
  const leadsTo = (a: Equation, b: Equation): boolean => alwaysHeld(tryPremises([b], a, budget, quickTries));
  if (next.some((equation) => leadsTo(from, equation) && !leadsTo(to, equation))) return true;

  // It may restate another known equation, whose solutions Newton's method can miss.
  if (facts.some((fact) => sameUnknowns(fact, to) && isMultipleOf(fact, to, budget))) return true;

  // A value that had been put in would have taken its unknown away.
  const usable = to.unknowns.length > 1 || overlaps ? facts.filter((fact) => !isValue(fact)) : facts;
  const accepts = overlaps ? alwaysHeld : isValue(to) ? heldSomewhere : heldAwayFromZero(to.unknowns);
  return conclusion.equations.some((reading) => followsFromSome(usable, [from], reading, budget, accepts));
}
