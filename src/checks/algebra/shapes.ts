import { type Point, sizeOf } from "../../math/expression/compile.js";
import type { Equation } from "../../math/expression/equation.js";
import { type Bindings, evaluate, type WorkBudget } from "../../math/expression/evaluate.js";
import { type Expression, nodesOf, variablesOf } from "../../math/expression/tree.js";
import { toComplex } from "../../math/expression/value.js";
import { isLone } from "../operand.js";
import type { Term } from "./terms.js";

export const lengthOf = ({ readings }: Term): number => nodesOf(readings[0]).length;

/** `x = 3` or `x = 6/2`: there is nothing left to solve. */
export const isValue = ({ left, right }: Equation): boolean =>
  left.kind === "variable" && variablesOf(right).length === 0;

/** Whether its unknowns are only added, multiplied, divided and raised to whole powers. */
export function isRational({ left, right }: Equation): boolean {
  const isPlain = (node: Expression): boolean =>
    node.kind === "binary"
      ? node.operator !== "^" || (node.right.kind === "number" && node.right.value.d === 1n)
      : node.kind !== "call";
  return [...nodesOf(left), ...nodesOf(right)].every(
    (node) => isPlain(node) || variablesOf(node).length === 0,
  );
}

/** A count of things is rounded to a whole number, often without a word. */
export function isRoundedOff({ left, right }: Equation, solution: Bindings): boolean {
  const [actual, stated] =
    left.kind === "variable" && isLone(right) ? [solution.get(left.name), evaluate(right)] : [];
  return (
    !!actual &&
    !!stated &&
    Number.isInteger(toComplex(stated).re) &&
    Math.abs(toComplex(actual).re - toComplex(stated).re) < 1 - 1e-6
  );
}

/** Both sides at a positive point of about this size, where they are real. */
function sidesAt({ formulas, unknowns }: Equation, size: number, budget: WorkBudget): [number, number] {
  const point: Point = new Map(
    unknowns.map((name, index) => [name, { re: size * (1 + index / (2 + size)), im: 0 }]),
  );
  const [left, right] = formulas.map((formula) => formula(point, budget));
  return left?.im === 0 && right?.im === 0 ? [left.re, right.re] : [Number.NaN, Number.NaN];
}

const isNear = (a: number, b: number, tolerance: number): boolean =>
  Math.abs(a - b) <= tolerance * sizeOf({ re: a, im: b });

/** The sides differ by a constant or a constant factor, as in `x + 59 = x + 44`. Nobody sets up such an equation. */
export function isAbsurd(equation: Equation, budget: WorkBudget): boolean {
  const sides = [1.3, 2.9, 4.7].map((size) => sidesAt(equation, size, budget));
  const isSteady = (values: number[]): boolean =>
    values.every((value) => isNear(value, values[0] ?? 0, 1e-9));
  return (
    isSteady(sides.map(([a, b]) => a - b)) ||
    (!isSum(equation.right) && isSteady(sides.map(([a, b]) => a / b)))
  );
}

/** Whether one equation is the other with its terms moved or scaled. Both have the same unknowns. */
export function isMultipleOf(a: Equation, b: Equation, budget: WorkBudget): boolean {
  const ratios = [1.3, 2.9, 4.7].map((size) => {
    const [[p, q], [r, s]] = [sidesAt(a, size, budget), sidesAt(b, size, budget)];
    return (p - q) / (r - s);
  });
  return ratios.every((ratio) => ratio !== 0 && isNear(ratio, ratios[0] ?? 0, 1e-9));
}

const isSum = (node: Expression): boolean => node.kind === "binary" && "+-".includes(node.operator);

/** Whether a sum with unknowns in it is multiplied, divided or raised to a power. */
const hasBrackets = (side: Expression): boolean =>
  nodesOf(side).some(
    (node) =>
      node.kind === "binary" &&
      !isSum(node) &&
      [node.left, node.right].some((part) => isSum(part) && variablesOf(part).length > 0),
  );

/** It has no brackets to open and no terms to collect, so a derivation may well end there. */
export function isTidy({ left, right, unknowns }: Equation): boolean {
  const mentions = [left, right].flatMap(nodesOf).filter(({ kind }) => kind === "variable");
  return mentions.length === unknowns.length && ![left, right].some(hasBrackets);
}

/** One side is a product of brackets and the other has none, and their leading terms agree. */
export function isExpansion(equation: Equation, budget: WorkBudget): boolean {
  const [left, right] = sidesAt(equation, 1e6, budget);
  return (
    hasBrackets(equation.left) !== hasBrackets(equation.right) &&
    isNear(left, right, 1e-3) &&
    Math.abs(left) > 1e10
  );
}
