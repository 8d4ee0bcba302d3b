import { equivalent, evaluate } from "../expression/evaluate.js";
import { type Expression, variablesOf } from "../expression/tree.js";
import { toReal } from "../expression/value.js";

/** A decimal with this many significant digits stands for the value that it rounds: 0.333333, not 0.333. */
const DIGITS_FOR_EXACT = 6;

const samples = new WeakMap<Expression, number | null>();

export function sameExpression(a: Expression, b: Expression): boolean {
  const [x, y] = [sample(a), sample(b)];
  if (x !== null && y !== null && Math.abs(x - y) > 1e-4 * (1 + Math.abs(x) + Math.abs(y))) return false;
  return (equivalent(a, b) ?? sameTree(a, b)) || rounds(a, b) || rounds(b, a);
}

/** One value, worked out once, tells most unequal expressions apart. */
function sample(expression: Expression): number | null {
  if (!samples.has(expression)) samples.set(expression, valueAt(expression, 1.3));
  return samples.get(expression) ?? null;
}

/** For what has no value to compare, such as `2^{2^{100}}`. */
function sameTree(a: Expression, b: Expression): boolean {
  const print = (tree: Expression): string =>
    JSON.stringify(tree, (_, part) => (typeof part === "bigint" ? String(part) : part));
  return print(a) === print(b);
}

function rounds(decimal: Expression, exact: Expression): boolean {
  const literalOf = (tree: Expression): Expression =>
    tree.kind === "unary" && tree.operator === "negate" ? tree.operand : tree;
  const [literal, other] = [literalOf(decimal), literalOf(exact)];
  if (literal.kind !== "number" || literal.decimals < 3 || (other.kind === "number" && other.decimals > 0)) {
    return false;
  }
  const [shown, value] = [sample(decimal), sample(exact)];
  if (shown === null || value === null || variablesOf(exact).length > 0) return false;
  const place = 10 ** -literal.decimals;
  return Math.abs(shown) >= place * 10 ** (DIGITS_FOR_EXACT - 1) && Math.abs(shown - value) <= place / 2;
}

/** The `c` for which `a = c · b` everywhere, if there is one: `y = 2x` is `4x - 2y = 0`. */
export function constantRatio(a: Expression, b: Expression): number | null {
  const ratio: Expression = { kind: "binary", operator: "/", left: a, right: b };
  const [first, ...rest] = [0.3, 2.2, 7.1, 30.5].map((scale) => valueAt(ratio, scale));
  return first && rest.every((other) => other && Math.abs(other / first - 1) < 1e-11) ? first : null;
}

/** The real value at a point that depends only on `scale` and the variables' names. */
function valueAt(expression: Expression, scale: number): number | null {
  const point = variablesOf(expression).map((name) => {
    const code = [...name].reduce((sum, letter) => sum * 1.7 + letter.charCodeAt(0), 0);
    return [name, { kind: "approximate", re: scale * (1.5 + Math.sin(code * scale)), im: 0 }] as const;
  });
  const value = evaluate(expression, new Map(point));
  return value && toReal(value);
}
