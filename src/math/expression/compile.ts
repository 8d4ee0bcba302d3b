import { type Bindings, evaluate, type WorkBudget } from "./evaluate.js";
import { type Expression, nodesOf } from "./tree.js";
import { type Complex, toComplex, type Value } from "./value.js";

/** Values of unknowns, in floats. */
export type Point = ReadonlyMap<string, Complex>;
export type Formula = (point: Point, budget: WorkBudget) => Complex | null;

export const sizeOf = ({ re, im }: Complex): number => (im === 0 ? Math.abs(re) : Math.hypot(re, im));
export const minus = (a: Complex, b: Complex): Complex => ({ re: a.re - b.re, im: a.im - b.im });
export const times = (a: Complex, b: Complex): Complex => ({
  re: a.re * b.re - a.im * b.im,
  im: a.re * b.im + a.im * b.re,
});

function over(a: Complex, b: Complex): Complex {
  const square = b.re * b.re + b.im * b.im;
  return times(a, { re: b.re / square, im: -b.im / square });
}

const operations = {
  "+": (a: Complex, b: Complex) => ({ re: a.re + b.re, im: a.im + b.im }),
  "-": minus,
  "*": times,
  "/": over,
};
const maxUnrolledPower = 12;
/** A node of a compiled formula costs this much of a node of `evaluate`. */
const nodeCost = 0.1;

export function bindingsAt(point: Point): Bindings {
  return new Map(
    [...point].map(([name, value]): [string, Value] => [name, { kind: "approximate", ...value }]),
  );
}

/** The expression as a function of floats, for a solver that will try it at many points. */
export function compile(expression: Expression): Formula {
  const formula = formulaOf(expression);
  const cost = nodeCost * nodesOf(expression).length;
  return (point, budget) => {
    budget.remaining -= cost;
    const value = budget.remaining > 0 ? formula(point, budget) : null;
    return value && Number.isFinite(value.re + value.im) ? value : null;
  };
}

function formulaOf(node: Expression): Formula {
  if (node.kind === "variable") return (point) => point.get(node.name) ?? null;
  if (node.kind === "number") {
    const value = { re: node.value.valueOf(), im: 0 };
    return () => value;
  }
  if (node.kind === "unary" && node.operator === "negate") {
    const operand = formulaOf(node.operand);
    return (point, budget) => {
      const value = operand(point, budget);
      return value && { re: -value.re, im: 0 - value.im };
    };
  }
  if (node.kind === "binary") {
    const operation = node.operator === "^" ? smallPower(node.right) : operations[node.operator];
    if (operation) {
      const [left, right] = [formulaOf(node.left), formulaOf(node.right)];
      return (point, budget) => {
        const [a, b] = [left(point, budget), right(point, budget)];
        return a && b && operation(a, b);
      };
    }
  }
  const isConstant = nodesOf(node).every(({ kind }) => kind !== "variable");
  let last: Complex | null = null;
  return (point, budget) => {
    if (isConstant && last) return last;
    const value = evaluate(node, bindingsAt(point), budget);
    last = value && toComplex(value);
    return last;
  };
}

function smallPower(exponent: Expression): ((base: Complex) => Complex) | null {
  const count = exponent.kind === "number" ? exponent.value.valueOf() : 0;
  if (!Number.isInteger(count) || count < 1 || count > maxUnrolledPower) return null;
  return (base) => {
    let result = base;
    for (let factors = 1; factors < count; factors++) result = times(result, base);
    return result;
  };
}
