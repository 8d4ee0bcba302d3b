import type { WorkBudget } from "../../math/expression/evaluate.js";

const largestFactored = 10n ** 12n;
const divisionsPerUnit = 200;

export const abs = (n: bigint): bigint => (n < 0n ? -n : n);
export const sum = (terms: readonly bigint[]): bigint => terms.reduce((a, b) => a + b, 0n);
export const product = (terms: readonly bigint[]): bigint => terms.reduce((a, b) => a * b, 1n);
export const modulo = (n: bigint, modulus: bigint): bigint => ((n % modulus) + modulus) % modulus;
export const digitsOf = (n: bigint): bigint[] => [...String(abs(n))].map(BigInt);

export function gcd(a: bigint, b: bigint): bigint {
  while (b !== 0n) [a, b] = [b, a % b];
  return abs(a);
}

/** In order and with repeats. Null where `n` is not positive, or too large for trial division. */
export function primeFactors(n: bigint | null, budget: WorkBudget): bigint[] | null {
  if (n === null || n < 1n || n > largestFactored || budget.remaining <= 0) return null;
  const factors: bigint[] = [];
  let rest = Number(n);
  let divisor = 2;
  for (; divisor * divisor <= rest; divisor += divisor === 2 ? 1 : 2) {
    for (; rest % divisor === 0; rest /= divisor) factors.push(BigInt(divisor));
  }
  budget.remaining -= divisor / divisionsPerUnit;
  return rest > 1 ? [...factors, BigInt(rest)] : factors;
}

/** As `2^3 × 5`. */
export function formatFactors(factors: readonly bigint[]): string {
  return [...new Set(factors)]
    .map((prime) => {
      const count = factors.filter((factor) => factor === prime).length;
      return count > 1 ? `${prime}^${count}` : `${prime}`;
    })
    .join(" × ");
}

/** The root rounded down, for `n` from 0 to 2^52. */
export function floorRoot(n: bigint, degree: bigint): bigint {
  const near = BigInt(Math.round(Number(n) ** (1 / Number(degree))));
  return near ** degree > n ? near - 1n : near;
}
