import type { Check } from "../../core/verify-schema.js";
import { subtract } from "../../math/expression/operations.js";
import { formatValue, toReal } from "../../math/expression/value.js";
import { isLone, type Operand, operandOf } from "../operand.js";
import { otherReadings } from "../other-readings.js";
import { couldBeRounding } from "../rounding.js";
import { isAsserted } from "../stance.js";
import { type Context, canRefute, claimOf } from "./context.js";
import { directions } from "./inequalities.js";
import type { Statement } from "./statements.js";

/** A condition is often written out for a candidate, and only then judged. */
const testing =
  /\b(?:check|test|verif|try|satisf|condition|must|need|requir|inequalit|becomes|gives|get|case|for)/i;

/** Judges each inequality between numbers. */
export function checkComparisons({ relations, lead }: Statement, context: Context): Check[] {
  return relations.flatMap((link): Check[] => {
    const direction = directions.get(link.relation);
    if (!direction || link.terms.includes(null)) return [];
    const [left, right] = [operandOf(link.left, context), operandOf(link.right, context)];
    const difference = left && right && subtract(left.value, right.value);
    const gap = difference && toReal(difference);
    if (!left || !right || gap === null) return [];
    const claim = claimOf(link);
    if (gap * direction > 0 || (gap === 0 && "≤≥".includes(link.relation)))
      return [{ kind: "inequality", status: "verified", claim }];

    if (gap === 0 || isExcused(left, right) || testing.test(lead)) return [];
    if (!isAsserted(context.text, link.position) || !canRefute([link], context)) return [];
    const expected = `${formatValue(left.value)} ${gap < 0 ? "<" : ">"} ${formatValue(right.value)}`;
    return [{ kind: "inequality", status: "refuted", claim, expected }];
  });
}

function isExcused(left: Operand, right: Operand): boolean {
  // Plain numbers are compared wrongly only on purpose.
  const isPlain = isLone(left.expression) && isLone(right.expression);
  const mayHaveUnits = left.followsWord || left.hasWords || right.hasWords || /^ [a-z]/i.test(right.suffix);
  const isAmbiguous = [left, right].some((side) => otherReadings(side).length > 0);
  return isPlain || mayHaveUnits || isAmbiguous || couldBeRounding(left, right, false);
}
