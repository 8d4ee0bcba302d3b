import { equivalent, evaluate, type WorkBudget } from "../expression/evaluate.js";
import { type Expression, nodesOf, variablesOf } from "../expression/tree.js";
import { toReal } from "../expression/value.js";

/** A decimal with this many significant digits stands for the value that it rounds: 0.333333, not 0.333. */
const DIGITS_FOR_EXACT = 6;

/** For one value of an expression: enough for `500!`, or a sum of a thousand terms. */
const WORK_PER_VALUE = 5_000;

/** What a run of comparisons may still spend, and the values that it has already paid for. */
export interface Effort extends WorkBudget {
  readonly samples: Map<Expression, Sample>;
}

interface Sample {
  readonly value: number | null;
  readonly nodes: number;
  readonly tooCostly: boolean;
}

export function sameExpression(a: Expression, b: Expression, effort: Effort): boolean {
  const [first, second] = [sample(a, effort), sample(b, effort)];
  const [x, y] = [first.value, second.value];
  if (x !== null && y !== null && Math.abs(x - y) > 1e-4 * (1 + Math.abs(x) + Math.abs(y))) return false;
  effort.remaining -= first.nodes + second.nodes;
  if (first.tooCostly || second.tooCostly) return first.nodes === second.nodes && sameTree(a, b);
  return (equivalent(a, b, effort) ?? sameTree(a, b)) || rounds(a, b, x, y) || rounds(b, a, y, x);
}

/** One value, worked out once, tells most unequal expressions apart. */
function sample(expression: Expression, effort: Effort): Sample {
  const known = effort.samples.get(expression);
  if (known) return known;
  const budget = { remaining: WORK_PER_VALUE };
  const value = valueAt(expression, 1.3, budget);
  effort.remaining -= WORK_PER_VALUE - budget.remaining;
  const found = { value, nodes: nodesOf(expression).length, tooCostly: budget.remaining <= 0 };
  effort.samples.set(expression, found);
  return found;
}

/** For what has no value to compare, such as `2^{2^{100}}`. */
function sameTree(a: Expression, b: Expression): boolean {
  const print = (tree: Expression): string =>
    JSON.stringify(tree, (_, part) => (typeof part === "bigint" ? String(part) : part));
  return print(a) === print(b);
}

function rounds(decimal: Expression, exact: Expression, shown: number | null, value: number | null): boolean {
  const literalOf = (tree: Expression): Expression =>
    tree.kind === "unary" && tree.operator === "negate" ? tree.operand : tree;
  const [literal, other] = [literalOf(decimal), literalOf(exact)];
  if (literal.kind !== "number" || literal.decimals < 3 || (other.kind === "number" && other.decimals > 0)) {
    return false;
  }
  if (shown === null || value === null || variablesOf(exact).length > 0) return false;
  const place = 10 ** -literal.decimals;
  return Math.abs(shown) >= place * 10 ** (DIGITS_FOR_EXACT - 1) && Math.abs(shown - value) <= place / 2;
}

/** The `c` for which `a = c · b` everywhere, if there is one: `y = 2x` is `4x - 2y = 0`. */
export function constantRatio(a: Expression, b: Expression, effort: Effort): number | null {
  const ratio: Expression = { kind: "binary", operator: "/", left: a, right: b };
  const parts = [a, b].map((part) => sample(part, effort));
  if (parts.some(({ tooCostly }) => tooCostly)) return null;
  for (const { nodes } of parts) effort.remaining -= nodes;
  const first = valueAt(ratio, 0.3, effort);
  if (!first) return null;
  const agrees = (scale: number): boolean =>
    Math.abs((valueAt(ratio, scale, effort) ?? 0) / first - 1) < 1e-11;
  return [2.2, 7.1, 30.5].every(agrees) ? first : null;
}

/** The real value at a point that depends only on `scale` and the variables' names. */
function valueAt(expression: Expression, scale: number, budget: WorkBudget): number | null {
  const point = variablesOf(expression).map((name) => {
    const code = [...name].reduce((sum, letter) => sum * 1.7 + letter.charCodeAt(0), 0);
    return [name, { kind: "approximate", re: scale * (1.5 + Math.sin(code * scale)), im: 0 }] as const;
  });
  const value = evaluate(expression, new Map(point), budget);
  return value && toReal(value);
}
