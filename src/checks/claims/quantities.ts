import Fraction from "fraction.js";
import { exact, formatValue, toReal } from "../../math/expression/value.js";
import { digitsOf, gcd, product, sum } from "./integers.js";
import { type Claim, type PhraseRule, pattern } from "./phrase-rule.js";
import { inverseOf, residueOf } from "./residue.js";
import { integersOf } from "./term.js";

/** The right value first, then any that another reading of the words allows. */
type Readings = readonly (bigint | Fraction | null | undefined)[] | null;

/** A rule for "the Q is V", where `compute` works Q out. */
function quantity(kind: string, phrase: string, compute: (claim: Claim) => Readings): PhraseRule {
  return {
    kind,
    pattern: pattern(
      "(?:the )?",
      phrase,
      "(?:is|are|(?<=and #\\d+ )=) (?:just |simply |also |indeed |therefore |thus |given by )?(?:: )?{stated=} ",
    ),
    judge(claim) {
      const readings = (compute(claim) ?? []).flatMap((reading) =>
        reading == null ? [] : [new Fraction(reading)],
      );
      const stated = claim.terms("stated").flatMap(({ value, source }) => {
        const real = value && toReal(value);
        return value && real !== null ? [{ value, real, isRounded: source.includes(".") }] : [];
      });
      const [right] = readings;
      if (!right || stated.length === 0) return null;
      // A slip within the stated chain is for the arithmetic check to find.
      const holds = stated.some(({ value, real, isRounded }) =>
        readings.some((reading) =>
          value.kind === "exact" && !(isRounded && reading.d > 1n)
            ? reading.equals(value.fraction)
            : Math.abs(reading.valueOf() - real) < 0.1,
        ),
      );
      return { holds, expected: formatValue(exact(right)) };
    },
  };
}

const list = (claim: Claim) => claim.terms("list");

function ofIntegers(compute: (integers: bigint[]) => bigint): (claim: Claim) => Readings {
  return (claim) => {
    const integers = integersOf(list(claim));
    return integers && integers.length > 1 && integers.every((n) => n > 0n && n < 2n ** 64n)
      ? [compute(integers)]
      : null;
  };
}

function ofFractions(compute: (fractions: Fraction[]) => Readings): (claim: Claim) => Readings {
  return (claim) => {
    const fractions = list(claim).flatMap(({ value }) =>
      value?.kind === "exact" && (value.fraction.n | value.fraction.d) < 2n ** 40n ? [value.fraction] : [],
    );
    claim.budget.remaining -= fractions.length ** 2;
    const isUsable =
      fractions.length > 1 && fractions.length === list(claim).length && claim.budget.remaining > 0;
    return isUsable ? compute(fractions) : null;
  };
}

const total = (fractions: readonly Fraction[]): Fraction => fractions.reduce((a, b) => a.add(b));

function middle(fractions: readonly Fraction[]): Fraction {
  const half = (fractions.length - 1) / 2;
  const middles = fractions.toSorted((a, b) => a.compare(b)).slice(Math.floor(half), Math.ceil(half) + 1);
  return total(middles).div(middles.length);
}

function digits(claim: Claim): bigint[] | null {
  const number = claim.terms("n").at(-1);
  return number?.integer == null || /^0|_/.test(number.source) ? null : digitsOf(number.integer);
}

const places = ["units", "tens", "hundreds", "thousands"];

/** `count` digits, the last of which is `skipped` places from the end. */
function lastDigits(claim: Claim, count: bigint | null, skipped = 0): Readings {
  const number = claim.terms("n").at(-1);
  // The digits of a negative number are not its residue.
  const isUnsigned = number?.integer == null ? !number?.source.includes("-") : number.integer >= 0n;
  if (!number || !isUnsigned || number.source.includes("_") || count === null || count < 1n || count > 12n)
    return null;
  const unit = 10n ** BigInt(skipped);
  const residue = residueOf(number.expression, unit * 10n ** count, claim.budget);
  return residue === null ? null : [residue / unit];
}

const ofList = "of (?:the (?:numbers|integers|denominators|digits|set|values) )?{list,} ";
const ofNumber = "(?:of|in) (?:the number )?{n=} ";
const abbreviation = String.raw`(?:\( (?:[a-z]+|#\d+) \) )?`;

export const quantityRules: PhraseRule[] = [
  quantity(
    "gcd",
    `(?:(?:greatest|highest|largest) common (?:divisor|factor) ${abbreviation}|gcd |gcf |hcf )${ofList}`,
    ofIntegers((integers) => integers.reduce(gcd)),
  ),
  quantity(
    "lcm",
    `(?:(?:least|lowest|smallest) common multiple ${abbreviation}|lcm )${ofList}`,
    ofIntegers((integers) => integers.reduce((a, b) => (a / gcd(a, b)) * b)),
  ),
  quantity(
    "aggregate",
    `sum ${ofList}`,
    ofFractions((fractions) => [total(fractions)]),
  ),
  quantity(
    "aggregate",
    `product ${ofList}`,
    ofFractions((fractions) => [fractions.reduce((a, b) => a.mul(b))]),
  ),
  quantity(
    "aggregate",
    `(?:(?:arithmetic )?mean|average) ${ofList}`,
    ofFractions((fractions) => [total(fractions).div(fractions.length)]),
  ),
  quantity(
    "aggregate",
    `median ${ofList}`,
    ofFractions((fractions) => [middle(fractions)]),
  ),
  quantity(
    "digits",
    `(?:digit sum |(?:sum|(?<product>product)) of (?:the |its )?digits )${ofNumber}`,
    (claim) => {
      const written = digits(claim);
      return written && [claim.words("product") ? product(written) : sum(written)];
    },
  ),
  quantity("digits", `number of digits ${ofNumber}`, (claim) => {
    const written = digits(claim);
    return written && [BigInt(written.length)];
  }),
  quantity("digits", `(?:(?<place>${places.join("|")})|unit|unit's|ones|last) digit ${ofNumber}`, (claim) =>
    lastDigits(claim, 1n, Math.max(0, places.indexOf(claim.words("place")))),
  ),
  quantity("digits", `last {count} digits ${ofNumber}`, (claim) => lastDigits(claim, claim.integer("count"))),
  quantity("congruence", "(?:multiplicative |modular )*inverse of {n} mod {modulus} ", (claim) => {
    const [n, modulus, stated] = [claim.integer("n"), claim.integer("modulus"), claim.integer("stated")];
    if (n === null || stated === null || modulus === null || modulus < 2n || modulus > 2n ** 64n) return null;
    const inverse = inverseOf(n, modulus);
    return inverse === null ? null : [inverse, (stated - inverse) % modulus === 0n ? stated : null];
  }),
];
