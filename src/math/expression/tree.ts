import type Fraction from "fraction.js";

export type ConstantName = "pi" | "e" | "i" | "infinity";
export type BinaryOperator = "+" | "-" | "*" | "/" | "^";
export type UnaryOperator = "negate" | "percent" | "degrees";

export const trigonometricNames = ["sin", "cos", "tan", "cot", "sec", "csc"] as const;
export const functionNames = [
  ...trigonometricNames,
  ...(["arcsin", "arccos", "arctan", "sinh", "cosh", "tanh", "exp", "ln", "log", "sqrt", "root"] as const),
  ...(["abs", "floor", "ceil", "factorial", "binom", "gcd", "lcm", "max", "min"] as const),
];
export type FunctionName = (typeof functionNames)[number];

export interface NumberLiteral {
  kind: "number";
  value: Fraction;
  /** The place of the last digit written: 2 for `0.50`, -2 for `1.5e3`, 0 for integers and exact forms. */
  decimals: number;
}

export type Expression =
  | NumberLiteral
  | { kind: "constant"; name: ConstantName }
  | { kind: "variable"; name: string }
  | { kind: "unary"; operator: UnaryOperator; operand: Expression }
  | { kind: "binary"; operator: BinaryOperator; left: Expression; right: Expression }
  /** `root` takes its index second, and `log` its base, where one is written. */
  | { kind: "call"; name: FunctionName; args: Expression[] }
  /** A function that the text must define for itself, such as `f(2)`. It has no value here. */
  | { kind: "application"; name: string; args: Expression[] }
  /** A sum or a product over `index`, which is bound in `term`. */
  | {
      kind: "series";
      operator: "+" | "*";
      index: string;
      from: Expression;
      to: Expression;
      term: Expression;
    };

function childrenOf(expression: Expression): Expression[] {
  if (expression.kind === "unary") return [expression.operand];
  if (expression.kind === "binary") return [expression.left, expression.right];
  if (expression.kind === "series") return [expression.from, expression.to, expression.term];
  return "args" in expression ? expression.args : [];
}

/** The expression and all its parts, each before its own parts, from left to right. */
export function nodesOf(expression: Expression): Expression[] {
  const nodes: Expression[] = [];
  const pending = [expression];
  for (let node = pending.pop(); node; node = pending.pop()) {
    nodes.push(node);
    pending.push(...childrenOf(node).toReversed());
  }
  return nodes;
}

/** A copy in which each part, innermost first, has been through `replace`. */
export function mapExpression(node: Expression, replace: (node: Expression) => Expression): Expression {
  const map = (part: Expression): Expression => mapExpression(part, replace);
  if (node.kind === "unary") return replace({ ...node, operand: map(node.operand) });
  if (node.kind === "binary") return replace({ ...node, left: map(node.left), right: map(node.right) });
  if (node.kind === "series")
    return replace({ ...node, from: map(node.from), to: map(node.to), term: map(node.term) });
  return replace("args" in node ? { ...node, args: node.args.map(map) } : node);
}

export function substitute(expression: Expression, name: string, value: Expression): Expression {
  const isNamed = (node: Expression): boolean =>
    (node.kind === "variable" || node.kind === "constant") && node.name === name;
  return mapExpression(expression, (node) => (isNamed(node) ? value : node));
}

/** The distinct free variables, sorted. `e` and `i` are constants. */
export function variablesOf(expression: Expression): string[] {
  const names = new Set<string>();
  for (const node of nodesOf(expression).reverse()) {
    if (node.kind === "variable") names.add(node.name);
    if (node.kind === "series") names.delete(node.index);
  }
  return [...names].sort();
}
