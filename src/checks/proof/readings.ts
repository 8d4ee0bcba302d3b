import Fraction from "fraction.js";
import { parseExpression } from "../../math/expression/parse.js";
import { type Expression, mapExpression, type NumberLiteral } from "../../math/expression/tree.js";
import type { Notation } from "../finding.js";
import type { Side } from "../reading/side.js";

/** `1.234,5` as `1234.5`. */
export const withDecimalComma = (source: string): string =>
  source.replace(/(?<=\d)\.(?=\d{3}(?!\d))/g, "").replace(/(?<=\d)(?:,|\{,\})(?=\d)/g, ".");

/** Notations that writers use in more than one way, each rewritten to its less usual meaning. */
const rewrites: [RegExp, string][] = [
  // `10 / 1/2` and `2^1/2` hold a fraction, `2+3 * 4` is grouped by its spaces, and `6 × 10^23` is one number.
  [/(?<![\d.])\d+\/\d+(?![\d.])/g, "($&)"],
  [/(?<=^| )[\d.,]+(?:[-+*/][\d.,]+)+(?= |$)/g, "($&)"],
  [/^(.+?)[/÷] *([\d.,]+(?:\*[\d.,]+)+)$/g, "$1/($2)"],
  [/[/÷] *([\d.]+ *\/ *[\d.]+)/g, "/($1)"],
  [/[\d.]+ *\* *10 *(?:\^ *(?:\{[^{}]*\}|\(?-?\d+\)?)|[⁻⁰¹²³⁴-⁹]+)/g, "($&)"],
  // `-1^n` for `(-1)^n`.
  [/(?<![\d)] ?)-1\^/g, "(-1)^"],
  // TeX raises one digit only.
  [/\^(\d)(?=\d)/g, "^$1*"],
  // `2\frac{1}{3}` as a product, and `2\frac{4}{3}`, `2(1/3)` or `2-1/3` as a mixed number.
  [/(\d) *(\\[dt]?frac)/g, "$1*$2"],
  [/(?<![\d.])(\d+) *(\\[dt]?frac *\{\d+\}\{\d+\}|\(\d+\/\d+\))/g, "($1+$2)"],
  [/(?<![\d.])(\d+)-(\d+\/\d+)/g, "($1+$2)"],
  // `40/50 * 100 = 80%`, `50 + 10% = 55`, and two rises or two cuts in a row.
  [/%/g, ""],
  [/(?<=[^-+ ]) *([-+]) *([\d.]+ ?%)(?= *(?:[-+]|$))/g, "*(1$1$2)"],
  [/^(.+?)([-+]) *([\d.]+ ?%)$/g, "($1)*(1$2$3)"],
  [/^([\d.]+%) *\+ *([\d.]+%)$/g, "$1+$2-$1*$2"],
  [/^([\d.]+%) *([-+]) *([\d.]+%)$/g, "(1+$1)*(1$2$3)-1"],
  // Digits joined as text.
  [/^(\d+) ?\+ ?(\d+)$/g, "$1$2"],
  // Accounts put a loss in brackets.
  [/\((\d[\d.,%]+)\)/g, "(-$1)"],
  // A label or a remark is no operand.
  [/^\(\d+\) |^\d+ [-–] (?=.*[-+*/÷])| \([^()]*\)$/g, ""],
  // Other bases of `log`, angles in degrees, and braces for the fractional part.
  [/\\?log(?! *_)/g, "\\ln "],
  [/\\?log(?! *_)/g, "\\log_2 "],
  [/(sin|cos|tan|cot|sec|csc)( *(?:\^\d)? *)([\d.]+|\([^()]*\))/g, "$1$2($3°)"],
  [/(?:\^ *\{? *\\circ *\}?|°)/g, "*(\\pi/180)"],
  [/\\\{(.+?)\\\}/g, "(($1)-⌊$1⌋)"],
  // The term of a sum may run on to the end, and `\choose` may not.
  [/(\\sum *_\{[^{}]*\} *\^(?:\{[^{}]*\}|\w))(.+)$/g, "$1($2)"],
  [/\d+ *\\choose *\d+/g, "{$&}"],
  // An exclamation is no factorial.
  [/!$/g, ""],
  // A point between thousands.
  [/(?<![\d.])([1-9]\d{0,2})\.(\d{3})(?!\d)/g, "$1$2"],
];

/** What else the writer of a side could have meant by it. */
export function otherReadings(
  { source, followsDash }: Side,
  { english, isExercise }: Notation,
): Expression[] {
  const sources = new Set(rewrites.map(([pattern, meaning]) => source.replace(pattern, meaning)));
  // Marks of 8/10 and 15/20 add up to 23/30.
  if (!isExercise) sources.add(source.replace(/^(\d+)\/(\d+) ?\+ ?(\d+)\/(\d+)$/, "($1+$3)/($2+$4)"));
  sources.delete(source);
  if (!english && /\d[.,]\d/.test(source)) sources.add(source).add(withDecimalComma(source));
  if (followsDash) sources.add(`-${source}`);
  return [
    ...[...sources].map((other) => parseExpression(other)),
    /[/÷]/.test(source) ? parseExpression(source, { juxtapositionFirst: true }) : null,
    source.includes("[") ? parseExpression(source, { bracketsFloor: true }) : null,
  ].filter((reading) => reading !== null);
}

/** Another way to work out each part of a calculation. It applies to both sides at once. */
export type Arithmetic = (expression: Expression) => Expression;

const wholeDivision =
  (name: "floor" | "ceil"): Arithmetic =>
  (expression) =>
    mapExpression(expression, (node) =>
      node.kind === "binary" && node.operator === "/" ? { kind: "call", name, args: [node] } : node,
    );

/** A numeral that `read` has no value for keeps its own. */
const numerals =
  (read: (literal: NumberLiteral) => Fraction | null): Arithmetic =>
  (expression) =>
    mapExpression(expression, (node) =>
      node.kind === "number" ? { ...node, value: read(node) ?? node.value } : node,
    );

/** `10.45` as hours and minutes, `5.11` as feet and inches, or `4.5` as overs and balls. */
const mixedRadix = (radix: number): Arithmetic =>
  numerals(({ value, decimals }) => {
    const part = value.mod(1).mul(10n ** BigInt(Math.max(0, decimals)));
    return part.lt(radix) ? value.floor().add(part.div(radix)) : null;
  });

const clockTime = numerals(({ value }) =>
  value.mod(100).lt(60) ? value.sub(value.div(100).floor().mul(40)) : null,
);

const inBase = (base: number): Arithmetic =>
  numerals(({ value }) => {
    const digits = [...value.toString().slice(0, 64)].map(Number);
    return digits.every((digit) => digit < base)
      ? digits.reduce((n, digit) => n.mul(base).add(digit), new Fraction(0))
      : null;
  });

/** The arithmetics that a writer may use unannounced, or announce in words that are not understood. */
export function otherArithmetics(source: string, { numbers, english }: Notation): Arithmetic[] {
  const largestDigit = Math.max(1, ...(source.match(/\d/g) ?? []).map(Number));
  // English names a base in words that are known. Elsewhere any number of the prompt may be one.
  const bases = [2, ...numbers.filter((number) => !english || number === 8)].filter(
    (base) => Number.isInteger(base) && base > largestDigit && base <= 16,
  );
  const onlyAdds = !/[*/÷^]|frac/.test(source);
  return [
    ...(/^[^\\]*[/÷][^\\]*=[^\\/]*$/.test(source) ? [wholeDivision("floor"), wholeDivision("ceil")] : []),
    ...(source.includes(".")
      ? (onlyAdds ? [60, 12, 16, 14, 6, 3] : [60]).map(mixedRadix)
      : onlyAdds
        ? [clockTime]
        : bases.map(inBase)),
    ...(onlyAdds ? bases.map(inBase) : []),
  ];
}
