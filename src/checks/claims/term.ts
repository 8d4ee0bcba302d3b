import { evaluate, type WorkBudget } from "../../math/expression/evaluate.js";
import { parseExpression } from "../../math/expression/parse.js";
import type { Expression } from "../../math/expression/tree.js";
import { toInteger, type Value } from "../../math/expression/value.js";

/** A run of maths that a claim is about. */
export interface Term {
  source: string;
  expression: Expression | null;
  value: Value | null;
  /** Null unless it is exactly a whole number. */
  integer: bigint | null;
}

export function termOf(source: string, budget: WorkBudget): Term {
  // `50%` may stand for 50 or for a half, and the brackets of `27 (3 × 9)` may hold a remark.
  const expression = /%|\d \(/.test(source) ? null : parseExpression(source);
  const value = expression && evaluate(expression, undefined, budget);
  return { source, expression, value, integer: value?.kind === "exact" ? toInteger(value) : null };
}

/** Null unless every term is a whole number. */
export function integersOf(terms: readonly Term[]): bigint[] | null {
  const integers = terms.map(({ integer }) => integer);
  return integers.every((integer) => integer !== null) ? integers : null;
}
