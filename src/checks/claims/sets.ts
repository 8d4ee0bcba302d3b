import { type Description, described, descriptionOf } from "./description.js";
import { product, sum } from "./integers.js";
import { type Claim, type PhraseRule, pattern, type Verdict } from "./phrase-rule.js";
import { integersOf } from "./term.js";

const divisors = /factor|divisor/;
const widestScan = 10_000;
const numbersPerUnit = 10;
const largestMember = 1e12;
/** A refutation caps a step's score, and a slip in a longer list is seldom what the answer rests on. */
const longestRefutedList = 16;

function admits({ low, high, doubtful, test }: Description, n: bigint): boolean {
  return ((low <= n && n <= high) || doubtful.includes(Number(n))) && test(n);
}

/** The sure members from `from` to `to`, in that order, until there are `enough`. Null where that is too far. */
function scan(
  set: Description,
  [from, to]: [number, number],
  claim: Claim,
  enough = Infinity,
): bigint[] | null {
  if (!(Math.abs(from) < largestMember) || (enough === Infinity && Math.abs(to - from) > widestScan))
    return null;
  const members: bigint[] = [];
  for (let count = 0; count <= Math.abs(to - from) && members.length < enough; count++) {
    claim.budget.remaining -= 1 / numbersPerUnit;
    if (count > widestScan || claim.budget.remaining <= 0) return null;
    const n = from + (to < from ? -count : count);
    if (!set.doubtful.includes(n) && set.test(BigInt(n))) members.push(BigInt(n));
  }
  return members;
}

/** With no lower bound, "the multiples of 3 below 10" are taken to be positive, and perhaps to hold 0. */
function membersOf(set: Description, claim: Claim): { sure: bigint[]; most: number } | null {
  const isOpen = set.low === -Infinity;
  const sure = set.high < 1 && isOpen ? null : scan(set, [isOpen ? 1 : set.low, set.high], claim);
  const doubtful = [...new Set([...set.doubtful, ...(isOpen ? [0] : [])])].filter(Number.isSafeInteger);
  return sure && { sure, most: sure.length + doubtful.filter((n) => set.test(BigInt(n))).length };
}

/** "The numbers below 9" or "the primes" are those of some set in hand. Two conditions, or divisors, define their own. */
function isSelfContained({ parts }: Description, claim: Claim): boolean {
  return parts > 1 || divisors.test(claim.words("description"));
}

/** Writers often leave 1 and the number itself out of its divisors. */
function isTrivialDivisor(n: bigint, { high }: Description, claim: Claim): boolean {
  return divisors.test(claim.words("description")) && (n === 1n || Number(n) === high);
}

function judgeList(claim: Claim): Verdict | null {
  const set = descriptionOf(claim);
  const listed = integersOf(claim.terms("listed"));
  if (!set?.parts || !listed || listed.length < 2 || listed.some((n) => n < 0n || n > largestMember))
    return null;
  const stray = listed.find((n) => !admits(set, n));
  // "The factors of 35 are 5 and 7" names the factors of one product.
  const isProduct = /factor/.test(claim.words("description")) && Number(product(listed)) === set.high;
  const isWhole = isSelfContained(set, claim) && !claim.words("some") && !isProduct;
  const missing = (isWhole ? membersOf(set, claim)?.sure : null)?.find(
    (n) => !listed.includes(n) && !isTrivialDivisor(n, set, claim),
  );
  if (stray === undefined && missing === undefined) return { holds: true, expected: listed.join(", ") };
  if (listed.length > longestRefutedList) return null;
  return {
    holds: false,
    expected: stray === undefined ? `${missing} is missing` : `${stray} is not one of them`,
  };
}

function judgeCount(claim: Claim): Verdict | null {
  const [set, count] = [descriptionOf(claim), claim.integer("count")];
  const members = set && count !== null && isSelfContained(set, claim) && membersOf(set, claim);
  if (!members || count === null) return null;
  const { sure, most } = members;
  if (sure.length <= count && count <= most) return { holds: true, expected: `${count}` };
  const words = claim.words("description");
  // "There are 3 factors of 10" counts how often 10 divides, and "3 prime factors of 12" counts 2 twice.
  const countsRepeats =
    (/^factors of/.test(words) && sure.length < 6) || /prime (?:factor|divisor)/.test(words);
  const countsNegatives =
    !/positive|natural|digit|prime/.test(words) &&
    (set.low === -Infinity || (divisors.test(words) && Number(count) === 2 * sure.length));
  return countsRepeats || countsNegatives ? null : { holds: false, expected: `${sure.length}` };
}

function judgeSum(claim: Claim): Verdict | null {
  const [set, stated] = [descriptionOf(claim), claim.integer("stated")];
  if (
    !set ||
    stated === null ||
    set.doubtful.length > 0 ||
    /prime (?:factor|divisor)/.test(claim.words("description"))
  )
    return null;
  const members = isSelfContained(set, claim) && scan(set, [set.low, set.high], claim);
  return members ? { holds: sum(members) === stated, expected: `${sum(members)}` } : null;
}

function judgeExtreme(claim: Claim): Verdict | null {
  const [set, stated] = [descriptionOf(claim), claim.integer("stated")];
  if (!set?.parts || stated === null || stated < 0n || stated > largestMember) return null;
  const ends: [number, number] = claim.words("top") ? [set.high, set.low] : [set.low, set.high];
  const words = claim.words("description");
  const isWhole =
    /^integer (?:that is )?(?:less|greater)/.test(words) ||
    (set.parts > 1 && /than|after|of|by|to/.test(words));
  const [extreme] = (isWhole && scan(set, ends, claim, 1)) || [];
  // "The smallest prime is 3" is about some primes only, but still says that 3 is one.
  if (!admits(set, stated)) return { holds: false, expected: `${extreme ?? `${stated} is not one of them`}` };
  if (extreme === stated) return { holds: true, expected: `${extreme}` };
  const isUnsure =
    extreme === undefined || set.doubtful.includes(Number(stated)) || isTrivialDivisor(extreme, set, claim);
  return isUnsure ? null : { holds: false, expected: `${extreme}` };
}

const rule = (kind: string, words: string, judge: PhraseRule["judge"]): PhraseRule => ({
  kind,
  pattern: pattern(words),
  judge,
});
const extreme = `the (?:smallest|least|next|(?<top>largest|greatest|highest)) ${described}`;
const is = "(?:is|are) (?:therefore |thus |given by )?(?:: )?";
// A description or a list can go on in words that are not understood.
const stops = "(?=[.:;¶]|$|, (?:so|namely) )";
const closes = "(?!(?:, )?(?:and|as|or|#))";

export const setRules: PhraseRule[] = [
  rule(
    "list",
    `(?:the (?:only |(?<some>first (?:few |#\\d+ )))?)?${described}${is}{listed,} ${closes}`,
    judgeList,
  ),
  rule("count", `there are (?:exactly )?{count=} ${described}${stops}`, judgeCount),
  rule("aggregate", `the sum of (?:all )?(?:the )?${described}${is}{stated=} `, judgeSum),
  rule("extreme", `${extreme}${is}{stated=} (?:itself )?`, judgeExtreme),
];
