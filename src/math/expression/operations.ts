import Fraction from "fraction.js";
import {
  approximate,
  bitLength,
  bounded,
  exact,
  maxBits,
  toComplex,
  toInteger,
  type Value,
} from "./value.js";

/** Zero for what is only the rounding error of numbers as large as `scale`, as in `√2 · √2 - 2`. */
export function withoutNoise(result: number, scale: number): number {
  return Number.isFinite(result) && Math.abs(result) <= 1e-14 * Math.abs(scale) ? 0 : result;
}

const sum = (a: number, b: number): number => withoutNoise(a + b, a);

export function negate(value: Value): Value {
  return value.kind === "exact"
    ? exact(value.fraction.neg())
    : { ...value, re: 0 - value.re, im: 0 - value.im };
}

export function add(a: Value, b: Value): Value | null {
  if (a.kind === "exact" && b.kind === "exact") return bounded(a.fraction.add(b.fraction));
  const [x, y] = [toComplex(a), toComplex(b)];
  return approximate(sum(x.re, y.re), sum(x.im, y.im));
}

export function subtract(a: Value, b: Value): Value | null {
  return add(a, negate(b));
}

export function multiply(a: Value, b: Value): Value | null {
  if (a.kind === "exact" && b.kind === "exact") return bounded(a.fraction.mul(b.fraction));
  const [x, y] = [toComplex(a), toComplex(b)];
  return approximate(sum(x.re * y.re, -x.im * y.im), sum(x.re * y.im, x.im * y.re));
}

export function divide(a: Value, b: Value): Value | null {
  if (b.kind === "exact") return b.fraction.n === 0n ? null : multiply(a, exact(b.fraction.inverse()));
  const size = Math.hypot(b.re, b.im);
  const inverse = approximate(b.re / size / size, -b.im / size / size);
  return inverse && multiply(a, inverse);
}

/** The principal value, but an odd root of a negative number is real, as in school. */
export function power(base: Value, exponent: Value): Value | null {
  const [{ re, im }, raised] = [toComplex(base), toComplex(exponent)];
  if (base.kind === "exact" ? base.fraction.n === 0n : re === 0 && im === 0)
    return raised.re > 0 ? base : null;

  const whole = toInteger(exponent);
  const ratio = whole !== null ? new Fraction(whole) : exponent.kind === "exact" ? exponent.fraction : null;
  if (ratio && im === 0 && re < 0 && ratio.d % 2n === 1n) {
    const size = power(negate(base), exponent);
    return size && ratio.n % 2n === 1n ? negate(size) : size;
  }
  const rational = ratio && base.kind === "exact" && exactPower(base.fraction, ratio);
  if (rational) return exact(rational);

  const [radius, argument] = [Math.hypot(re, im), Math.atan2(im, re)];
  const size = radius ** raised.re * Math.exp(-raised.im * argument);
  const angle = raised.re * argument + raised.im * Math.log(radius);
  // A float has underflowed, or has too few digits left to place the angle.
  if (size === 0 || Math.abs(angle) > 1e5 || (radius === 1 && Math.abs(raised.re) > 1e5)) return null;
  return approximate(
    size * withoutNoise(Math.cos(angle), angle),
    size * withoutNoise(Math.sin(angle), angle),
  );
}

function exactPower(base: Fraction, exponent: Fraction): Fraction | null {
  if (base.equals(1)) return base;
  const [top, bottom] = [exactRoot(base.n, exponent.d), exactRoot(base.d, exponent.d)];
  if (base.s < 0n || top === null || bottom === null) return null;
  const log2 = (part: bigint): number => Math.min(Math.log2(Number(part)), bitLength(part));
  if (Math.max(log2(top), log2(bottom)) * Number(exponent.n) >= maxBits) return null;
  const result = new Fraction(top ** exponent.n, bottom ** exponent.n);
  return exponent.s < 0n ? result.inverse() : result;
}

/** Newton's method from above. Null where the root is not whole. */
function exactRoot(integer: bigint, index: bigint): bigint | null {
  if (index === 1n || integer === 1n) return integer;
  if (index > 64n) return null;
  let root = 1n << (BigInt(bitLength(integer)) / index + 1n);
  for (;;) {
    const next = ((index - 1n) * root + integer / root ** (index - 1n)) / index;
    if (next >= root) return root ** index === integer ? root : null;
    root = next;
  }
}
