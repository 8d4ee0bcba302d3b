import { evaluate, type WorkBudget } from "../../math/expression/evaluate.js";
import type { Expression } from "../../math/expression/tree.js";
import { bitLength, toInteger } from "../../math/expression/value.js";
import { abs, modulo } from "./integers.js";

const largestModulus = 10n ** 18n;

/** The least residue, even of a power too large to write out. Null where there is none, or it is unknown. */
export function residueOf(
  node: Expression | null,
  modulus: bigint | null,
  budget: WorkBudget,
): bigint | null {
  if (!node || modulus === null || modulus < 1n || modulus > largestModulus) return null;
  const integer = integerOf(node, budget);
  if (integer !== null) return modulo(integer, modulus);
  if (node.kind === "unary" && node.operator === "negate") {
    const operand = residueOf(node.operand, modulus, budget);
    return operand === null ? null : modulo(-operand, modulus);
  }
  if (node.kind !== "binary") return null;

  const left = residueOf(node.left, modulus, budget);
  if (left === null) return null;
  if (node.operator === "^") {
    const exponent = integerOf(node.right, budget);
    const base = exponent !== null && exponent < 0n ? inverseOf(left, modulus) : left;
    if (exponent === null || base === null) return null;
    budget.remaining -= bitLength(exponent) / 8;
    return powerOf(base, abs(exponent), modulus);
  }
  // A fraction may be meant as a number or as a product with an inverse.
  const right = node.operator === "/" ? null : residueOf(node.right, modulus, budget);
  if (right === null) return null;
  return modulo(
    node.operator === "*" ? left * right : node.operator === "+" ? left + right : left - right,
    modulus,
  );
}

function inverseOf(n: bigint, modulus: bigint): bigint | null {
  let [remainder, next, coefficient, nextCoefficient] = [modulo(n, modulus), modulus, 1n, 0n];
  while (next !== 0n) {
    const quotient = remainder / next;
    [remainder, next] = [next, remainder - quotient * next];
    [coefficient, nextCoefficient] = [nextCoefficient, coefficient - quotient * nextCoefficient];
  }
  return remainder === 1n ? modulo(coefficient, modulus) : null;
}

export function integerOf(node: Expression, budget: WorkBudget): bigint | null {
  const value = evaluate(node, undefined, budget);
  return value?.kind === "exact" ? toInteger(value) : null;
}

function powerOf(base: bigint, exponent: bigint, modulus: bigint): bigint {
  let result = 1n;
  for (const bit of exponent.toString(2)) result = (result * result * (bit === "1" ? base : 1n)) % modulus;
  return result;
}
