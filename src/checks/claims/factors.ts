import type { Expression } from "../../math/expression/tree.js";
import { formatFactors, gcd, primeFactors, product } from "./integers.js";
import { type Claim, type PhraseRule, pattern, type Verdict } from "./phrase-rule.js";
import { integerOf } from "./residue.js";
import { integersOf } from "./term.js";

function basesOf(node: Expression): Expression[] {
  if (node.kind !== "binary") return [node];
  if (node.operator === "^") return basesOf(node.left);
  return node.operator === "*" ? [...basesOf(node.left), ...basesOf(node.right)] : [node];
}

function judgeFactorisation(claim: Claim): Verdict | null {
  const { budget } = claim;
  const n = claim.integer("n");
  const factors = primeFactors(n, budget);
  const stated = claim.terms("stated").findLast(({ source }) => /[*^]/.test(source));
  if (!factors?.length || !stated?.expression || stated.integer === null) return null;
  // `10^3` is on its way to being the prime factorisation of 1000.
  const isFinished = basesOf(stated.expression).every((base) =>
    factors.includes(integerOf(base, budget) ?? 0n),
  );
  return stated.integer === n && !isFinished
    ? null
    : { holds: stated.integer === n, expected: formatFactors(factors) };
}

function judgeDivisorCount(claim: Claim): Verdict | null {
  const [factors, stated] = [primeFactors(claim.integer("n"), claim.budget), claim.integer("count")];
  if (!factors || stated === null) return null;
  const count = product(
    [...new Set(factors)].map((prime) => BigInt(factors.filter((factor) => factor === prime).length + 1)),
  );
  // Negative divisors may be counted too, and "8 has 3 factors" counts 2 × 2 × 2.
  const isUnsure = !claim.words("positive") && [2n * count, BigInt(factors.length)].includes(stated);
  return isUnsure ? null : { holds: stated === count, expected: `${count}` };
}

function judgeCoprime(claim: Claim): Verdict | null {
  const integers = integersOf([...claim.terms("first").slice(-1), ...claim.terms("second").slice(-1)]);
  if (!integers || (claim.words("except") && claim.integer("except") !== 1n)) return null;
  const common = integers.reduce(gcd);
  return {
    holds: (common === 1n) === !claim.words("not"),
    expected: `gcd(${integers.join(", ")}) = ${common}`,
  };
}

const coprime = "(?:also |indeed )?(?<not>not )?(?:relatively prime|coprime) ";

export const factorRules: PhraseRule[] = [
  {
    kind: "factorisation",
    pattern: pattern("(?:the )?prime factori[sz]ation of {n=} is (?:given by )?(?:: )?{stated=} "),
    judge: judgeFactorisation,
  },
  {
    kind: "count",
    pattern: pattern(
      "{n=} has (?:exactly )?{count=} (?<positive>positive )?(?:divisors|factors) (?=[.:;¶]|$|, so )",
    ),
    judge: judgeDivisorCount,
  },
  ...[
    `{first=} and {second=} are ${coprime}`,
    `{first=} is ${coprime}(?:to|with) {second} `,
    "{first=} and {second=} (?:(?:have|share) no|do not (?:have|share) any) (?:other )?common (?:prime )?(?:factor|divisor)s? " +
      "(?:(?:other than|except|besides|greater than|apart from) {except} )?",
  ].map((words) => ({ kind: "gcd", pattern: pattern(words), judge: judgeCoprime })),
];
