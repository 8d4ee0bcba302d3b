import type { Expression } from "../../math/expression/tree.js";
import { formatFactors, gcd, primeFactors } from "./integers.js";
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

function judgeCoprime(claim: Claim): Verdict | null {
  const integers = integersOf([...claim.terms("first").slice(-1), ...claim.terms("second").slice(-1)]);
  if (!integers || (claim.words("except") && claim.integer("except") !== 1n)) return null;
  const common = integers.reduce(gcd);
  return {
    holds: (common === 1n) === !claim.words("not"),
    expected: `gcd(${integers.join(", ")}) = ${common}`,
  };
}

export const factorRules: PhraseRule[] = [
  {
    kind: "factorisation",
    pattern: pattern("(?:the )?prime factori[sz]ation of {n=} is (?:given by )?(?:: )?{stated=} "),
    judge: judgeFactorisation,
  },
  ...[
    "{first=} and {second=} are (?:also |indeed )?(?<not>not )?(?:relatively prime|coprime) ",
    "{first=} and {second=} (?:(?:have|share) no|do not (?:have|share) any) (?:other )?common (?:prime )?(?:factor|divisor)s? " +
      "(?:(?:other than|except|besides|greater than|apart from) {except} )?",
  ].map((words) => ({ kind: "gcd", pattern: pattern(words), judge: judgeCoprime })),
];
