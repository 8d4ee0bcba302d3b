import Fraction from "fraction.js";
import { Random } from "../../core/random.js";
import { functions } from "./functions.js";
import { add, divide, multiply, negate, power, subtract } from "./operations.js";
import { type ConstantName, type Expression, trigonometricNames, variablesOf } from "./tree.js";
import { bitLength, bounded, exact, sameValue, toInteger, toReal, type Value } from "./value.js";

/** Values of variables by name. Binding `e` or `i` overrides the constant. */
export type Bindings = ReadonlyMap<string, Value>;

/** Work left, shared by many evaluations. An operation on small numbers takes about one unit. */
export interface WorkBudget {
  remaining: number;
}

interface Scope {
  bindings: Bindings;
  budget?: WorkBudget | undefined;
  /** Give up as soon as a part is not real. */
  realOnly?: boolean;
  insideTrigonometry?: boolean;
}

const float = (re: number, im = 0): Value => ({ kind: "approximate", re, im });
const constants: Record<ConstantName, Value> = {
  pi: float(Math.PI),
  e: float(Math.E),
  i: float(0, 1),
  infinity: float(Infinity),
};
const operations = { "+": add, "-": subtract, "*": multiply, "/": divide, "^": power };

/**
 * Null where the expression is undefined, has an unbound variable, or is too large to work out.
 * `50%` is a half. `30°` is 30, but an angle inside a trigonometric function.
 */
export function evaluate(
  expression: Expression,
  bindings: Bindings = new Map(),
  budget?: WorkBudget,
): Value | null {
  return valueIn({ bindings, budget }, expression);
}

function valueIn(scope: Scope, node: Expression): Value | null {
  if (scope.budget && scope.budget.remaining <= 0) return null;
  const value = compute(scope, node);
  if (scope.budget) scope.budget.remaining -= costOfUsing(value);
  return value && scope.realOnly && toReal(value) === null ? null : value;
}

function costOfUsing(value: Value | null): number {
  return value?.kind === "exact" ? 1 + (bitLength(value.fraction.n | value.fraction.d) / 128) ** 2 : 1;
}

function compute(scope: Scope, node: Expression): Value | null {
  switch (node.kind) {
    case "number":
      return bounded(node.value);
    case "constant":
      return scope.bindings.get(node.name) ?? constants[node.name];
    case "variable":
      return scope.bindings.get(node.name) ?? null;
    case "unary": {
      const operand = valueIn(scope, node.operand);
      if (!operand) return null;
      if (node.operator === "negate") return negate(operand);
      if (node.operator === "percent") return divide(operand, exact(100));
      return scope.insideTrigonometry ? multiply(operand, float(Math.PI / 180)) : operand;
    }
    case "binary": {
      const left = valueIn(scope, node.left);
      const right = left && valueIn(scope, node.right);
      return left && right && operations[node.operator](left, right);
    }
    case "call": {
      const insideTrigonometry = trigonometricNames.some((name) => name === node.name);
      const args = node.args.map((argument) => valueIn({ ...scope, insideTrigonometry }, argument));
      return args.every((argument) => argument !== null) ? functions[node.name](args) : null;
    }
    case "application":
      return null;
    case "series":
      return seriesIn(scope, node);
  }
}

const maxTerms = 2_500n;

function seriesIn(scope: Scope, series: Extract<Expression, { kind: "series" }>): Value | null {
  const [from, to] = [series.from, series.to].map((bound) => {
    const value = valueIn(scope, bound);
    return value && toInteger(value);
  });
  if (typeof from !== "bigint" || typeof to !== "bigint" || to < from || to - from >= maxTerms) return null;
  const bindings = new Map(scope.bindings);
  // Series can nest, so one has a budget even where the caller gave none.
  const inner = { ...scope, bindings, budget: scope.budget ?? { remaining: 20_000 } };
  let total: Value | null = exact(series.operator === "+" ? 0 : 1);
  for (let index = from; total && index <= to; index++) {
    bindings.set(series.index, exact(index));
    const term = valueIn(inner, series.term);
    total = term && operations[series.operator](total, term);
    inner.budget.remaining -= costOfUsing(total);
  }
  return total;
}

const pointCount = 16;
const fewestPoints = 3;

/**
 * Whether two expressions agree wherever both are defined, going by fixed pseudo-random points.
 * Null where too few of the points give both a value.
 */
export function equivalent(a: Expression, b: Expression, budget?: WorkBudget): boolean | null {
  const names = [...new Set([...variablesOf(a), ...variablesOf(b)])].sort();
  if (names.length === 0) return agreeIn({ bindings: new Map(), budget }, a, b);

  const random = new Random(1);
  const points = Array.from(
    { length: pointCount },
    (_, index) => new Map(names.map((name) => [name, sample(random, index)])),
  );
  // Real points first: `√x √y` is `√(xy)` to a writer, though not for two negative numbers.
  for (const realOnly of [true, false]) {
    let agreed = 0;
    for (const bindings of points) {
      if (budget && budget.remaining <= 0) return null;
      const agrees = agreeIn({ bindings, realOnly, budget }, a, b);
      if (agrees === false) return false;
      if (agrees) agreed++;
    }
    if (agreed >= fewestPoints) return true;
  }
  return null;
}

function agreeIn(scope: Scope, a: Expression, b: Expression): boolean | null {
  const [x, y] = [valueIn(scope, a), valueIn(scope, b)];
  return x && y && sameValue(x, y, scope.bindings.size > 0 ? 1e-9 : undefined);
}

/** By turns: whole numbers (for `n!`), numbers under 1 (for `arcsin`), larger ones, and negative ones. */
function sample(random: Random, index: number): Value {
  if (index % 4 === 0) return exact(random.int(2, 23));
  const odd = 2 * random.int(0, index % 4 === 1 ? 127 : 1_500) + 1;
  const isNegative = index % 4 === 3 && (index === 3 || random.chance(0.5));
  return exact(new Fraction(isNegative ? -odd : odd, 256));
}
