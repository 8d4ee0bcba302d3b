import Fraction from "fraction.js";
import { divide, power, withoutNoise } from "./operations.js";
import type { FunctionName } from "./tree.js";
import {
  approximate,
  bitLength,
  bounded,
  exact,
  maxBits,
  toComplex,
  toInteger,
  toReal,
  type Value,
} from "./value.js";

type Implementation = (args: readonly Value[]) => Value | null;

/** The largest number whose factorial fits in `maxBits`. */
const maxFactors = 536n;

const ofOne =
  (apply: (x: Value) => Value | null): Implementation =>
  ([x, extra]) =>
    x && !extra ? apply(x) : null;

const ofTwo =
  (apply: (x: Value, y: Value) => Value | null): Implementation =>
  ([x, y, extra]) =>
    x && y && !extra ? apply(x, y) : null;

const ofReal = (apply: (x: number) => number): Implementation =>
  ofOne((x) => approximate(apply(toReal(x) ?? Number.NaN)));

const ofIntegers =
  (combine: (a: Fraction, b: bigint) => Fraction): Implementation =>
  (args) => {
    const [first, ...rest] = args.map(toInteger);
    let result = first === null || first === undefined || rest.length === 0 ? null : exact(first);
    for (const next of rest) {
      result = result?.kind === "exact" && next !== null ? bounded(combine(result.fraction, next)) : null;
    }
    return result;
  };

// Past a million, a float has too few digits left to place an angle.
const periodic = (wave: (x: number) => number) => (x: number) =>
  Math.abs(x) > 1e6 ? Number.NaN : withoutNoise(wave(x), x);
const sin = periodic(Math.sin);
const cos = periodic(Math.cos);

const rounding = (direction: "floor" | "ceil"): Implementation =>
  ofOne((x) => {
    if (x.kind === "exact") return exact(x.fraction[direction]());
    return x.im === 0 && Math.abs(x.re) < 1e11 ? exact(toInteger(x) ?? Math[direction](x.re)) : null;
  });

const extreme =
  (sign: 1 | -1): Implementation =>
  (args) => {
    if (args.length < 2 || args.some((x) => toReal(x) === null)) return null;
    const order = (a: Value, b: Value): number =>
      a.kind === "exact" && b.kind === "exact"
        ? a.fraction.compare(b.fraction)
        : toComplex(a).re - toComplex(b).re;
    return args.reduce((best, x) => (sign * order(x, best) > 0 ? x : best));
  };

function factorial(x: Value): Value | null {
  const n = toInteger(x);
  if (n === null || n < 0n || n > maxFactors) return null;
  let product = 1n;
  for (let factor = 2n; factor <= n; factor++) product *= factor;
  return exact(product);
}

function binomial(top: Value, bottom: Value): Value | null {
  const [n, k] = [toInteger(top), toInteger(bottom)];
  if (n === null || k === null) return null;
  if (k < 0n || (n >= 0n && k > n)) return exact(0);
  const count = n >= 0n && n - k < k ? n - k : k;
  // A negative top gives a small result for many factors, and work is counted by the size of results.
  if (count * BigInt(bitLength(n)) > maxBits || (n < 0n && count > 64n)) return null;
  let product = 1n;
  for (let taken = 0n; taken < count; taken++) product = (product * (n - taken)) / (taken + 1n);
  return exact(product);
}

function logarithm(x: Value, base: Value): Value | null {
  const [argument, radix] = [toReal(x) ?? 0, toReal(base) ?? 0];
  return radix > 0 && radix < Infinity ? approximate(Math.log(argument) / Math.log(radix)) : null;
}

function root(x: Value, index: Value): Value | null {
  const exponent = divide(exact(1), index);
  return exponent && power(x, exponent);
}

/** Each gives null outside its domain. Angles are in radians, and a bare `log` is to base 10. */
export const functions: Record<FunctionName, Implementation> = {
  sin: ofReal(sin),
  cos: ofReal(cos),
  tan: ofReal((x) => sin(x) / cos(x)),
  cot: ofReal((x) => cos(x) / sin(x)),
  sec: ofReal((x) => 1 / cos(x)),
  csc: ofReal((x) => 1 / sin(x)),
  arcsin: ofReal(Math.asin),
  arccos: ofReal(Math.acos),
  arctan: ofReal(Math.atan),
  sinh: ofReal(Math.sinh),
  cosh: ofReal(Math.cosh),
  tanh: ofReal(Math.tanh),
  exp: ofOne((x) => power({ kind: "approximate", re: Math.E, im: 0 }, x)),
  ln: ofReal(Math.log),
  log: (args) => ofTwo(logarithm)(args.length === 1 ? [...args, exact(10)] : args),
  sqrt: ofOne((x) => power(x, exact(new Fraction(1, 2)))),
  root: ofTwo(root),
  abs: ofOne((x) => (x.kind === "exact" ? exact(x.fraction.abs()) : approximate(Math.hypot(x.re, x.im)))),
  floor: rounding("floor"),
  ceil: rounding("ceil"),
  factorial: ofOne(factorial),
  binom: ofTwo(binomial),
  gcd: ofIntegers((a, b) => a.gcd(b)),
  lcm: ofIntegers((a, b) => a.lcm(b)),
  max: extreme(1),
  min: extreme(-1),
};
