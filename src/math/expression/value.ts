import Fraction from "fraction.js";

export interface Complex {
  re: number;
  im: number;
}

export type Value = { kind: "exact"; fraction: Fraction } | ({ kind: "approximate" } & Complex);

/** About 1,200 digits. Reducing a fraction is quadratic in its size, so this bounds every operation. */
export const maxBits = 4_096;
const tooLarge = 1n << BigInt(maxBits);

export function exact(value: Fraction | bigint | number): Value {
  return { kind: "exact", fraction: new Fraction(value) };
}

/** Null for an overflow or an undefined result. */
export function approximate(re: number, im = 0): Value | null {
  return Number.isFinite(re) && Number.isFinite(im) ? { kind: "approximate", re: re + 0, im: im + 0 } : null;
}

/** Exact while it is small enough to work with. */
export function bounded(fraction: Fraction): Value | null {
  if (fraction.n < tooLarge && fraction.d < tooLarge) return { kind: "exact", fraction };
  const float = toFloat(fraction);
  return float === 0 ? null : approximate(float);
}

export function bitLength(integer: bigint): number {
  return integer.toString(2).length;
}

function toFloat({ s, n, d }: Fraction): number {
  const quotient = Number(n) / Number(d);
  if (n === 0n || (quotient > 0 && quotient < Infinity)) return Number(s) * quotient;
  // One part overflowed a float, though their ratio may not.
  const excess = BigInt(Math.max(bitLength(n), bitLength(d)) - 1_000);
  return Number(s) * (Number(n >> excess) / Number(d >> excess));
}

export function toComplex(value: Value): Complex {
  return value.kind === "exact" ? { re: toFloat(value.fraction), im: 0 } : value;
}

/** Null where the value is not real. */
export function toReal(value: Value): number | null {
  const { re, im } = toComplex(value);
  return im === 0 ? re : null;
}

/** Null where the value is not a whole number, allowing for a float's error. */
export function toInteger(value: Value): bigint | null {
  if (value.kind === "exact") return value.fraction.d === 1n ? value.fraction.s * value.fraction.n : null;
  const nearest = Math.round(value.re);
  const isClose = Math.abs(value.re - nearest) <= 1e-13 * Math.abs(nearest);
  return value.im === 0 && isClose && Math.abs(nearest) < 1e11 ? BigInt(nearest) : null;
}

/** Exact values must be equal. Where one is a float, they must agree within the relative `tolerance`. */
export function sameValue(a: Value, b: Value, tolerance = 1e-11): boolean {
  if (a.kind === "exact" && b.kind === "exact") return a.fraction.equals(b.fraction);
  const [x, y] = [toComplex(a), toComplex(b)];
  const size = Math.max(Math.hypot(x.re, x.im), Math.hypot(y.re, y.im));
  if (size === Infinity) return a.kind === b.kind && x.re === y.re;
  return Math.hypot(x.re - y.re, x.im - y.im) <= tolerance * size;
}

/** `36`, `0.125` or `1/3` for an exact value, and ten significant digits for a float. */
export function formatValue(value: Value): string {
  if (value.kind === "exact") {
    const isShortDecimal = 10n ** 8n % value.fraction.d === 0n;
    return isShortDecimal ? value.fraction.toString() : value.fraction.toFraction();
  }
  const digits = (part: number): string => String(Number(part.toPrecision(10))).replace("Infinity", "∞");
  if (value.im === 0) return digits(value.re);
  const imaginary = `${digits(Math.abs(value.im)).replace(/^1$/, "")}i`;
  if (value.re === 0) return value.im < 0 ? `-${imaginary}` : imaginary;
  return `${digits(value.re)} ${value.im < 0 ? "-" : "+"} ${imaginary}`;
}
