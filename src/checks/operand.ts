import { evaluate, type WorkBudget } from "../math/expression/evaluate.js";
import type { Expression } from "../math/expression/tree.js";
import type { Value } from "../math/expression/value.js";
import type { Conventions } from "./conventions.js";
import type { Side } from "./reading/side.js";

/** The text that a chain was read from, and what came before it. */
export interface Setting {
  text: string;
  conventions: Conventions;
  budget: WorkBudget;
}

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
  const quantity = side?.expression && quantityOf(side.expression, setting);
  return side && quantity ? { ...side, ...quantity } : null;
}

/** Whether it is one number, with nothing to work out. */
export function isLone(expression: Expression): boolean {
  if (expression.kind === "unary") return isLone(expression.operand);
  return expression.kind === "number" || expression.kind === "constant";
}
