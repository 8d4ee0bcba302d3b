import { subtract } from "../math/expression/operations.js";
import { type Expression, type NumberLiteral, nodesOf } from "../math/expression/tree.js";
import { toComplex, toInteger, type Value } from "../math/expression/value.js";

import type { Quantity } from "./operand.js";

/** How far `≈` may miss, and how far a result in decimals may drift from rounding along the way. */
const roughTolerance = 0.02;
const preciseTolerance = 0.003;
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
export function couldBeRounding(left: Quantity, right: Quantity, rough: boolean): boolean {
  // A quotient is often rounded up or down to whole things; a sum, only to the nearest.
  const isSum = left.expression.kind === "binary" && "+-".includes(left.expression.operator);
  if (placesOff(left, right) < (isSum && isWhole(right) ? 0.5 + 1e-9 : 1 - 1e-9)) return true;
  if (!isWhole(left) && placesOff(right, left) < 1 - 1e-9) return true;

  const gap = sizeOf(subtract(left.value, right.value));
  const size = Math.max(sizeOf(left.value), sizeOf(right.value));
  // Four digits or more are a promise of accuracy, even after `≈`.
  const isPrecise =
    size >= 1_000 * Math.max(lastPlace(right) ?? size, isWhole(right) ? trailingZerosPlace(right.value) : 0);
  if (
    rough &&
    gap <= Math.max((isPrecise ? preciseTolerance : roughTolerance) * size, trailingZerosPlace(right.value))
  )
    return true;

  const operands = [left, right]
    .filter((side) => lastPlace(side) === null)
    .flatMap((side) => literalsOf(side.expression));
  const inherited = operands.reduce((total, literal) => total + relativeError(literal, rough), 0);
  const isCutShort = !isWhole(right) && !endsWithin(left.value, lastPlace(right));
  const replacesPi = hasPi(left) !== hasPi(right);
  const isFloat = left.value.kind === "approximate" || right.value.kind === "approximate";
  return gap <= size * (inherited + (isCutShort || replacesPi ? driftTolerance : 0) + (isFloat ? 1e-6 : 0));
}

function hasPi({ expression }: Quantity): boolean {
  return nodesOf(expression).some((node) => node.kind === "constant" && node.name === "pi");
}

/** Half the worth of the last digit that is not zero: 50 for 1,200. */
function trailingZerosPlace(value: Value): number {
  const digits = String(toInteger(value) ?? "");
  return digits === "0" ? 0.5 : 10 ** (digits.length - (digits.match(/^.*[1-9]/)?.[0].length ?? 0)) / 2;
}

/** Whether the value can be written in full down to `place`, so that there was nothing to round. */
function endsWithin(value: Value, place: number | null): boolean {
  return value.kind === "exact" && place !== null && Number(value.fraction.d) * place <= 1;
}

/** `0.33` may stand for a third. `0.25`, `0.06` and `1.5` are taken at their word. */
function relativeError({ value, decimals }: NumberLiteral, rough: boolean): number {
  if (decimals < (rough ? 1 : 2)) return 0;
  const digits = value.mul(10n ** BigInt(decimals)).n;
  const looksRounded = digits > 10n && (decimals > 2 || digits % 5n !== 0n);
  return looksRounded ? 1 / Number(digits) : 0;
}
