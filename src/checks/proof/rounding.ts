import { subtract } from "../../math/expression/operations.js";
import { type Expression, type NumberLiteral, nodesOf } from "../../math/expression/tree.js";
import { toComplex, toInteger, type Value } from "../../math/expression/value.js";
import type { Notation } from "../finding.js";
import { isLone, type Quantity } from "../operand.js";

/** How far `≈` may miss, by the significant digits of the value after it: the more digits, the greater the promise. */
const roughTolerances = [0.5, 0.5, 0.1, 0.02];
const preciseTolerance = 0.003;
/** How far a result in decimals may drift from rounding along the way. */
const driftTolerance = 0.001;

const sizeOf = (value: Value | null): number =>
  value ? Math.hypot(toComplex(value).re, toComplex(value).im) : Infinity;
const literalsOf = (expression: Expression): NumberLiteral[] =>
  nodesOf(expression).filter((node) => node.kind === "number");

/** The worth of the last digit of a lone number, a percentage or `1.2 × 10^5`. Null for anything else. */
function lastPlace({ expression, value }: Quantity): number | null {
  let node = expression;
  if (node.kind === "binary" && node.operator === "*" && isPowerOfTen(node.right)) node = node.left;
  while (node.kind === "unary") node = node.operand;
  if (node.kind !== "number" || (node.decimals === 0 && node.value.d !== 1n)) return null;
  return 10 ** -node.decimals * (node.value.n === 0n ? 1 : sizeOf(value) / node.value.valueOf());
}

function isPowerOfTen(node: Expression): boolean {
  return (
    node.kind === "binary" &&
    node.operator === "^" &&
    node.left.kind === "number" &&
    node.left.value.equals(10)
  );
}

/** How many units of its last digit `stated` is away from `actual`. */
function placesOff(actual: Quantity, stated: Quantity): number {
  return sizeOf(subtract(actual.value, stated.value)) / (lastPlace(stated) ?? 0);
}

const isWhole = ({ expression }: Quantity): boolean =>
  literalsOf(expression).every(({ decimals }) => decimals === 0);

/** Whether `stated` is `actual` to the nearest digit shown. A whole number counts only after `≈`. */
export function isRounded(actual: Quantity, stated: Quantity, rough: boolean): boolean {
  return (rough || !isWhole(stated)) && placesOff(actual, stated) <= 0.5 + 1e-9;
}

/** Whether rounding in either direction, here or in the operands, could account for the difference. */
export function couldBeRounding(
  left: Quantity,
  right: Quantity,
  rough: boolean,
  notation: Notation,
): boolean {
  // A quotient is often rounded up or down to whole things; a sum, only to the nearest.
  const isSum = left.expression.kind === "binary" && "+-".includes(left.expression.operator);
  if (placesOff(left, right) < (isSum && isWhole(right) ? 0.5 + 1e-9 : 1 - 1e-9)) return true;
  if (!isWhole(left) && placesOff(right, left) < 1 - 1e-9) return true;

  const gap = sizeOf(subtract(left.value, right.value));
  const size = Math.max(sizeOf(left.value), sizeOf(right.value));
  const digits = Math.max(...literalsOf(right.expression).map(significantDigits), 0);
  if (rough && gap <= size * (roughTolerances[gap < 0.5 ? Math.min(digits, 3) : digits] ?? preciseTolerance))
    return true;
  // `9.8 × 125 = 1200` keeps two significant figures. `42 - 9 = 30` is rounded only where rounding has been spoken of.
  const place = isLone(right.expression) ? trailingZerosPlace(right.value) : 0;
  const mayRound =
    notation.rounds ||
    !isWhole(left) ||
    toInteger(left.value) === null ||
    (digits > 1 && digits < 5 && place >= 100 && !isSum);
  if (mayRound && place > (notation.rounds ? 1 : 5) && gap < (notation.rounds ? place : place / 2 + 1e-9))
    return true;

  const operands = [left, right]
    .filter((side) => lastPlace(side) === null)
    .flatMap((side) => literalsOf(side.expression));
  const inherited = operands.reduce((total, literal) => total + relativeError(literal, rough), 0);
  const isCutShort = !isWhole(right) && !endsWithin(left.value, lastPlace(right));
  const replacesPi = hasPi(left) !== hasPi(right);
  const isFloat =
    [left, right].some((side) => side.value.kind === "approximate") ||
    (digits > 7 && (notation.isSpecialised || !isWhole(right)));
  return gap <= size * (inherited + (isCutShort || replacesPi ? driftTolerance : 0) + (isFloat ? 1e-6 : 0));
}

function hasPi({ expression }: Quantity): boolean {
  return nodesOf(expression).some((node) => node.kind === "constant" && node.name === "pi");
}

const significantDigits = ({ value, decimals }: NumberLiteral): number =>
  (decimals > 0 ? String(value.mul(10n ** BigInt(decimals)).n) : String(value.n).replace(/0+$/, "")).length;

/** The step that a whole number may have been rounded to: 100 for 1,200, and 5 for 35. */
function trailingZerosPlace(value: Value): number {
  const digits = String(toInteger(value) || 1);
  return digits.endsWith("5") ? 5 : 10 ** (digits.length - digits.replace(/0+$/, "").length);
}

/** Whether the value can be written in full down to `place`, so that there was nothing to round. */
function endsWithin(value: Value, place: number | null): boolean {
  return value.kind === "exact" && place !== null && Number(value.fraction.d) * place <= 1;
}

/** `0.33` may stand for a third. `0.25`, `0.06` and `1.5` are taken at their word. */
function relativeError({ value, decimals }: NumberLiteral, rough: boolean): number {
  if (decimals < 1) return 0;
  const digits = value.mul(10n ** BigInt(decimals)).n;
  const looksRounded = digits > (decimals > 1 || rough ? 10n : 100n) && (decimals > 2 || digits % 5n !== 0n);
  return looksRounded ? 1 / Number(digits) : 0;
}
