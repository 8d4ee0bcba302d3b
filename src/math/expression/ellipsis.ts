import Fraction from "fraction.js";
import { type BinaryOperator, type Expression, mapExpression } from "./tree.js";

/** What the parser puts where the text has `...` among terms or factors. */
export const ellipsis: Expression = { kind: "variable", name: "…" };

const index: Expression = { kind: "variable", name: "#" };
const numberOf = (value: Fraction | number): Expression => ({
  kind: "number",
  value: new Fraction(value),
  decimals: 0,
});
const binary = (operator: BinaryOperator, left: Expression, right: Expression): Expression => ({
  kind: "binary",
  operator,
  left,
  right,
});

/** A run of terms or factors, as a series if it has `...` in it. The ellipsis stays where no pattern fits. */
export function withSeries(operator: "+" | "*", run: Expression): Expression {
  const terms: Expression[] = [];
  let rest = run;
  for (; rest.kind === "binary" && rest.operator === operator; rest = rest.left) terms.push(rest.right);
  return (terms.includes(ellipsis) && seriesOf(operator, [rest, ...terms.reverse()])) || run;
}

/**
 * `1² + 2² + ... + 10²` as a series, where all the terms have one shape and each number in it goes up by equal steps.
 * Null for any other pattern, as a guess at one could be wrong.
 */
function seriesOf(operator: "+" | "*", terms: readonly Expression[]): Expression | null {
  const gap = terms.indexOf(ellipsis);
  const shown = terms.filter((term) => term !== ellipsis).map(takeApart);
  const [first, second, last] = [shown[0], shown[1], shown.at(-1)];
  if (!first || !second || !last || gap < 2 || gap === terms.length - 1 || shown.length !== terms.length - 1)
    return null;
  if (shown.some(({ shape }) => shape !== first.shape)) return null;

  const steps = first.numbers.map((start, place) => (second.numbers[place] ?? start).sub(start));
  const moving = steps.findIndex((step) => !step.equals(0));
  const [start, step, end] = [first.numbers[moving], steps[moving], last.numbers[moving]];
  if (!start || !step || !end) return null;
  const count = end.sub(start).div(step);
  if (count.d !== 1n || count.lt(shown.length - 1)) return null;
  const follows = shown.every(({ numbers }, order) => {
    const position = order < gap ? new Fraction(order) : count.sub(shown.length - 1 - order);
    return numbers.every((number, place) =>
      steps[place]
        ?.mul(position)
        .add(first.numbers[place] ?? 0)
        .equals(number),
    );
  });
  // Two terms do not fix a pattern (`1 + 2 + ... + 64`), unless they count up by one to an end that doubling misses.
  const isPlain = step.abs().equals(1) && (start.gt(3) || (end.n & (end.n - 1n)) !== 0n) && !start.equals(2);
  if (!follows || (gap === 2 && !isPlain)) return null;

  let place = 0;
  const term = mapExpression(first.term, (node) => {
    const change = node.kind === "number" ? steps[place++] : undefined;
    return change && !change.equals(0) ? binary("+", node, binary("*", numberOf(change), index)) : node;
  });
  return { kind: "series", operator, index: "#", from: numberOf(0), to: numberOf(count), term };
}

function takeApart(term: Expression): { term: Expression; shape: string; numbers: Fraction[] } {
  const numbers: Fraction[] = [];
  const blanked = mapExpression(term, (node) => {
    if (node.kind !== "number") return node;
    numbers.push(node.value);
    return index;
  });
  return { term, shape: JSON.stringify(blanked), numbers };
}
