import { subtract } from "../../math/expression/operations.js";
import { formatValue, toReal } from "../../math/expression/value.js";
import { type Finding, spanOf } from "../finding.js";
import { isLone, type Operand, operandOf } from "../operand.js";
import { otherReadings } from "../proof/readings.js";
import { couldBeRounding } from "../proof/rounding.js";
import { type Context, canRefute, claimOf } from "./context.js";
import { directions } from "./inequalities.js";
import type { Statement } from "./statements.js";

/** A condition is often written out for a candidate, and only then judged. */
const testing =
  /\b(?:check|test|verif|try|satisf|condition|must|need|requir|inequalit|becomes|gives|get|case|for)/i;

/** Judges each inequality between numbers. */
export function checkComparisons({ relations, lead }: Statement, context: Context): Finding[] {
  return relations.flatMap((link): Finding[] => {
    const direction = directions.get(link.relation);
    if (!direction || link.terms.includes(null)) return [];
    const [left, right] = [operandOf(link.left, context), operandOf(link.right, context)];
    const difference = left && right && subtract(left.value, right.value);
    const gap = difference && toReal(difference);
    if (!left || !right || gap === null) return [];
    const found = { kind: "inequality", claim: claimOf(link), ...spanOf(link) };
    if (gap * direction > 0 || (gap === 0 && "≤≥".includes(link.relation)))
      return [{ ...found, status: "verified" }];

    if (gap === 0 || isExcused(left, right, context) || testing.test(lead)) return [];
    if (!canRefute([link], context)) return [];
    const expected = `${formatValue(left.value)} ${gap < 0 ? "<" : ">"} ${formatValue(right.value)}`;
    return [{ ...found, status: "refuted", expected }];
  });
}

function isExcused(left: Operand, right: Operand, { notation }: Context): boolean {
  // Plain numbers are compared wrongly only on purpose.
  const isPlain = isLone(left.expression) && isLone(right.expression);
  const mayHaveUnits = left.followsWord || left.hasWords || right.hasWords || /^ [a-z]/i.test(right.suffix);
  const isAmbiguous = [left, right].some((side) => otherReadings(side, notation).length > 0);
  return isPlain || mayHaveUnits || isAmbiguous || couldBeRounding(left, right, false, notation);
}
