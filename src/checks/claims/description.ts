import { toReal } from "../../math/expression/value.js";
import { floorRoot, primeFactors } from "./integers.js";
import { type Claim, pattern } from "./phrase-rule.js";
import { integersOf } from "./term.js";

/** What one part of a description, such as "odd" or "less than 50", asks of a whole number. */
interface Condition {
  test?: (n: bigint) => boolean;
  low?: number;
  high?: number;
  /** Numbers that the words may or may not be meant to cover, such as the ends of "between 2 and 11". */
  doubtful?: number[];
}

/** A set of whole numbers, as described by "two-digit multiples of 7 that are not divisible by 3". */
export interface Description extends Required<Condition> {
  /** How many parts it has. One part alone, as in "the primes", leans on its context. */
  parts: number;
}

type Part = [words: string, read: (claim: Claim) => Condition | null];

const largest = 10n ** 12n;

function given(read: (n: bigint, claim: Claim) => Condition | null): Part[1] {
  return (claim) => {
    const n = claim.integer("n");
    return n === null || n < 1n || n > largest ? null : read(n, claim);
  };
}

function bound(claim: Claim, group: string): number {
  const value = claim.terms(group)[0]?.value;
  return (value && toReal(value)) ?? Number.NaN;
}

const multiples: Part[1] = (claim) => {
  const divisors = integersOf(claim.terms("list"));
  const isAny = /or /.test(claim.words("list"));
  const isDenied = claim.words("not") !== "";
  if (!divisors || divisors.length > 4 || divisors.includes(0n)) return null;
  // "Multiples of 3 and 5" may be those of both or of either.
  if (divisors.length > 1 && !isAny && (isDenied || !claim.words("both"))) return null;
  return { test: (n) => divisors[isAny ? "some" : "every"]((divisor) => n % divisor === 0n) !== isDenied };
};

const parts: Part[] = [
  ["(?:integer|number|whole number)s? ", () => ({})],
  ["(?:positive|natural) ", () => ({ low: 1 })],
  ["(?:even|(?<odd>odd)) ", (claim) => ({ test: (n) => (n % 2n === 0n) === !claim.words("odd") })],
  ["{n} digit ", given((n) => ({ low: 10 ** (Number(n) - 1), high: 10 ** Number(n) - 1, doubtful: [0] }))],
  ["primes? ", ({ budget }) => ({ low: 2, test: (n) => primeFactors(n, budget)?.length === 1 })],
  [
    "perfect (?:square|(?<cube>cube))s? ",
    (claim) => {
      const degree = claim.words("cube") ? 3n : 2n;
      return { low: 1, doubtful: [0], test: (n) => n >= 0n && floorRoot(n, degree) ** degree === n };
    },
  ],
  ["(?<not>not )?(?:multiples? of|divisible by) (?:(?<both>both )|either )?{list,} ", multiples],
  [
    "(?:factor|divisor)s? of {n} ",
    given((whole) => ({ low: 1, high: Number(whole), test: (n) => n > 0n && whole % n === 0n })),
  ],
  [
    "congruent to {m} mod {n} ",
    given((modulus, claim) => {
      const residue = claim.integer("m");
      return residue === null ? null : { test: (n) => (n - residue) % modulus === 0n };
    }),
  ],
  [
    "(?:(?:less|smaller) than (?<closed>or equal to )?|below |under ){n} ",
    (claim) => ({
      high: claim.words("closed") ? Math.floor(bound(claim, "n")) : Math.ceil(bound(claim, "n")) - 1,
    }),
  ],
  [
    "(?:(?:greater|larger) than (?<closed>or equal to )?|above |after ){n} ",
    (claim) => ({
      low: claim.words("closed") ? Math.ceil(bound(claim, "n")) : Math.floor(bound(claim, "n")) + 1,
    }),
  ],
  [
    "(?:between {m} and|(?:in the range )?from {l} to) {n} (?<closed>(?:, |\\( )?inclusive (?:, |\\) )?)?",
    (claim) => {
      const ends = [bound(claim, claim.words("m") ? "m" : "l"), bound(claim, "n")];
      const isClosed = claim.words("closed") || claim.words("l");
      return {
        low: Math.ceil(Math.min(...ends)),
        high: Math.floor(Math.max(...ends)),
        doubtful: isClosed ? [] : ends,
      };
    },
  ],
];

const joint = "(?:(?:that|which) (?:are|is) (?:also |a )?|(?:and|but) (?=less|greater|not|divisible))?";
const readers = parts.map(([words, read]) => ({ part: new RegExp(pattern(joint, words).source, "y"), read }));
const anyPart = readers.map(({ part }) => part.source.replace(/\(\?<[a-z]+>/g, "(?:")).join("|");

/** A slot of a pattern that holds a description. */
export const described = `(?<description>(?!that |which |and |but )(?:${anyPart}){1,7})`;

/** Null where a part is not understood. */
export function descriptionOf(claim: Claim): Description | null {
  const words = claim.words("description");
  const conditions: Condition[] = [];
  for (let at = 0; at < words.length; ) {
    const found = readers.flatMap(({ part, read }) => {
      part.lastIndex = at;
      const match = part.exec(words);
      return match ? [{ match, read }] : [];
    })[0];
    const condition = found?.read(claim.within(found.match));
    if (!found || !condition) return null;
    conditions.push(condition);
    at += found.match[0].length;
  }
  const low = Math.max(...conditions.map((condition) => condition.low ?? -Infinity));
  const high = Math.min(...conditions.map((condition) => condition.high ?? Infinity));
  if (!(low <= high)) return null;
  return {
    low,
    high,
    doubtful: conditions.flatMap(({ doubtful }) => doubtful ?? []),
    test: (n) => conditions.every(({ test }) => test?.(n) ?? true),
    parts: conditions.filter((condition) => Object.keys(condition).length > 0).length,
  };
}
