import { exact, sameValue } from "../../math/expression/value.js";
import { gcd } from "./integers.js";
import { type Claim, type PhraseRule, pattern } from "./phrase-rule.js";
import { residueOf } from "./residue.js";
import { integersOf } from "./term.js";

type Compute = (claim: Claim) => bigint | null;

/** A rule for "the Q is V", where `compute` works Q out. */
function quantity(kind: string, phrase: string, compute: Compute): PhraseRule {
  return {
    kind,
    pattern: pattern(
      "(?:the )?",
      phrase,
      "(?:is|are|(?<=and #\\d+ )=) (?:just |simply |also |indeed |therefore |thus |given by )?(?:: )?{stated=} ",
    ),
    judge(claim) {
      const right = compute(claim);
      const stated = claim.terms("stated").flatMap(({ value }) => value ?? []);
      if (right === null || stated.length === 0 || stated.some(({ kind }) => kind !== "exact")) return null;
      // A slip within the stated chain is for the arithmetic check to find.
      return { holds: stated.some((value) => sameValue(value, exact(right))), expected: `${right}` };
    },
  };
}

function ofIntegers(combine: (a: bigint, b: bigint) => bigint): Compute {
  return (claim) => {
    const integers = integersOf(claim.terms("list"));
    return integers && integers.length > 1 && integers.every((n) => n > 0n && n < 2n ** 64n)
      ? integers.reduce(combine)
      : null;
  };
}

const places = ["units", "tens", "hundreds", "thousands"];

const digitInPlace: Compute = (claim) => {
  const number = claim.terms("n").at(-1);
  // The digits of a negative number are not its residue.
  const isUnsigned = number?.integer == null ? !number?.source.includes("-") : number.integer >= 0n;
  if (!number || !isUnsigned || number.source.includes("_")) return null;
  const unit = 10n ** BigInt(Math.max(0, places.indexOf(claim.words("place"))));
  const residue = residueOf(number.expression, unit * 10n, claim.budget);
  return residue === null ? null : residue / unit;
};

const ofList = "of (?:the (?:numbers|integers|denominators|digits|set|values) )?{list,} ";
const ofNumber = "(?:of|in) (?:the number )?{n=} ";
const abbreviation = String.raw`(?:\( (?:[a-z]+|#\d+) \) )?`;

export const quantityRules: PhraseRule[] = [
  quantity(
    "gcd",
    `(?:(?:greatest|highest|largest) common (?:divisor|factor) ${abbreviation}|gcd |gcf |hcf )${ofList}`,
    ofIntegers(gcd),
  ),
  quantity(
    "lcm",
    `(?:(?:least|lowest|smallest) common multiple ${abbreviation}|lcm )${ofList}`,
    ofIntegers((a, b) => (a / gcd(a, b)) * b),
  ),
  quantity(
    "digits",
    `(?:(?<place>${places.join("|")})|unit|unit's|ones|last) digit ${ofNumber}`,
    digitInPlace,
  ),
];
