import { evaluate } from "../math/expression/evaluate.js";
import { parseExpression } from "../math/expression/parse.js";
import type { Expression } from "../math/expression/tree.js";
import type { Value } from "../math/expression/value.js";
import type { Setting } from "./finding.js";
import { withDecimalComma } from "./proof/readings.js";
import type { Side } from "./reading/side.js";

export interface Quantity {
  expression: Expression;
  value: Value;
}

/** A side that has a value. */
export type Operand = Side & Quantity;

export function quantityOf(expression: Expression, { budget }: Setting): Quantity | null {
  const value = evaluate(expression, undefined, budget);
  return value && { expression, value };
}

export function operandOf(side: Side | null, setting: Setting): Operand | null {
  // In English `2,5` is two numbers. In most other languages it is one, and `1.200 €` is over a thousand.
  const isLocal =
    side &&
    !setting.notation.english &&
    !side.uncertain &&
    (side.expression ? /\d\.\d{3} ?€/.test(setting.text) : /\d,\d/.test(side.source));
  const expression = isLocal ? parseExpression(withDecimalComma(side.source)) : side?.expression;
  const quantity = expression && quantityOf(expression, setting);
  return side && quantity ? { ...side, ...quantity } : null;
}

/** Whether it is one number, with nothing to work out. */
export function isLone(expression: Expression): boolean {
  if (expression.kind === "unary") return isLone(expression.operand);
  return expression.kind === "number" || expression.kind === "constant";
}
