import { type Equation, equationOf } from "../../math/expression/equation.js";
import { evaluate } from "../../math/expression/evaluate.js";
import { parseExpression } from "../../math/expression/parse.js";
import { type Expression, mapExpression, nodesOf, variablesOf } from "../../math/expression/tree.js";
import { formatValue } from "../../math/expression/value.js";
import type { Setting } from "../finding.js";
import { isLone } from "../operand.js";
import type { Side } from "../reading/side.js";

/** A side, read as algebra. A value such as `f(2)` is an unknown of that name. */
export interface Term {
  side: Side;
  /** What it may mean, the likeliest first: both signs of `±`, and both groupings of `1/2x`. */
  readings: [Expression, ...Expression[]];
  unknowns: readonly string[];
}

const loneX = /(?<![a-z])x(?![a-z])/;
const plusMinus = /\\pm|±/g;
/** Vectors and sets do not multiply as numbers do, `°C` is a unit, `[ABC]` an area, `f^{-1}` is no power, and TeX reads `d^215` as `15d²`. */
const isNotAlgebra =
  /° ?[CF]|circ\}? ?[CF]|\\mathbf|\\mp|\\\{|\[[A-Z]|\b[A-Z]{2,} ?\(|[fg]\^|[a-z]\^\d{3}|\^ ?\{? ?-1 ?\}? ?(?:\\left)?\(/;

export function termOf(side: Side | null, setting: Setting): Term | null {
  if (!side || isNotAlgebra.test(side.text)) return null;
  const hasBothSigns = side.source.search(plusMinus) >= 0;
  // A side with no tree has a word for an operand, or is not understood.
  if (!side.expression && !hasBothSigns) return null;
  const { functions } = setting.notation;
  const sources = hasBothSigns
    ? ["+", "-"].map((sign) => side.source.replace(plusMinus, sign))
    : [side.source];
  const groupings = /\/ ?[\w.]+ ?[a-z(\\√]/i.test(side.source) ? [false, true] : [false];
  const parsed = sources.flatMap((source) =>
    groupings.map((juxtapositionFirst) => parseExpression(source, { juxtapositionFirst, functions })),
  );
  const [first, ...rest] = parsed.flatMap((tree) => (tree && asAlgebra(tree, setting)) ?? []);
  if (!first) return null;
  const unknowns = variablesOf(first);
  // Letters may have been lost as a unit, `x%` is no `x`, or an `x` as a sign of multiplication.
  const mayHaveLostLetters =
    side.hasWords ||
    side.source.includes("%") ||
    side.text.split(loneX).length > side.source.split(loneX).length;
  return unknowns.length > 0 && mayHaveLostLetters ? null : { side, readings: [first, ...rest], unknowns };
}

function asAlgebra(tree: Expression, { notation, budget }: Setting): Expression | null {
  const expression = mapExpression(tree, (node) => {
    // The segment BA is the segment AB.
    if (node.kind === "variable" && /^[A-Z]{2}$/.test(node.name))
      return { ...node, name: [...node.name].sort().join("") };
    if (node.kind !== "application") return node;
    const args = node.args.map((argument) => {
      const value = evaluate(argument, undefined, budget);
      return value ? formatValue(value) : argument.kind === "variable" && argument.name;
    });
    return args.every(Boolean) ? { kind: "variable", name: `${node.name}(${args.join(", ")})` } : node;
  });
  const nodes = nodesOf(expression);
  const bases = nodes.flatMap((node) =>
    node.kind === "binary" && node.operator === "^" && node.right.kind !== "number" ? [node.left] : [],
  );
  const isDoubtful = (node: Expression): boolean => {
    if (node.kind !== "constant" || node.name === "pi") return node.kind === "application";
    // `e` and `i` are as often unknowns as constants.
    return node.name === "i" ? !notation.complex : node.name === "infinity" || !bases.includes(node);
  };
  return nodes.some(isDoubtful) ? null : expression;
}

export const isName = ({ readings }: Term): boolean => readings[0].kind === "variable";

export const sameUnknowns = (
  a: { unknowns: readonly string[] },
  b: { unknowns: readonly string[] },
): boolean => a.unknowns.join() === b.unknowns.join();

const roughSlack = 0.02;

/** Each way to read `left = right`. */
export function equationsOf(left: Term, right: Term, rough = false): Equation[] {
  return left.readings.flatMap((a) =>
    right.readings.map((b) => equationOf(a, b, Math.max(slackOf(a), slackOf(b), rough ? roughSlack : 0))),
  );
}

/** A decimal may be out by one in its last digit. In a formula, `0.5` and `0.25` are taken at their word. */
function slackOf(expression: Expression): number {
  const errors = nodesOf(expression).map((node) => {
    if (node.kind !== "number" || node.decimals <= 0 || node.value.n === 0n) return 0;
    const digits = Number(node.value.mul(10n ** BigInt(node.decimals)).n);
    const isPlain = node.decimals === 1 || digits < 10 || (node.decimals === 2 && digits % 5 === 0);
    // Earlier rounding carries over, so many digits are no promise of accuracy.
    return isPlain && !isLone(expression) ? 0 : Math.min(0.1, Math.max(1 / digits, 0.001));
  });
  return Math.max(...errors);
}
