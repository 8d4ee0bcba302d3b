import { formatValue, sameValue, toReal } from "../../math/expression/value.js";
import { abs, digitsOf, floorRoot, formatFactors, primeFactors } from "./integers.js";
import { type Claim, type PhraseRule, pattern, type Verdict } from "./phrase-rule.js";
import { residueOf } from "./residue.js";
import type { Term } from "./term.js";

/** Whether a number has a property, and the fact that settles it. */
type Test = (subject: Term, claim: Claim) => Verdict | null;

const adverb = "(?:(?:also|indeed|clearly|already|still|actually|itself|both|all|obviously) )?";
const subject = `(?:{chain=} (?:(?:, |\\( )?which |itself )?is |{each,} are )${adverb}(?<not>not )?${adverb}`;

/** A rule for "N is P", "N, which is not P" and "A, B and C are P". */
function property(kind: string, predicate: string, test: Test): PhraseRule {
  return {
    kind,
    pattern: pattern(subject, predicate),
    judge(claim) {
      const subjects = [...claim.terms("chain").slice(-1), ...claim.terms("each")];
      // "4 are even" counts them.
      if (claim.words("each") && subjects.length < 2) return null;
      const isDenied = claim.words("not") !== "";
      // "2 and 4 are not both prime" denies less than "2 and 4 are not prime".
      if (claim.words("each") && (isDenied || /or /.test(claim.words("each")))) return null;
      const verdicts = subjects.map((term) => test(term, claim));
      if (!verdicts.every((verdict) => verdict !== null)) return null;
      const verdict = verdicts.find(({ holds }) => holds === isDenied) ?? verdicts[0];
      return verdict ? { ...verdict, holds: verdict.holds !== isDenied } : null;
    },
  };
}

function division(dividend: Term | undefined, divisor: bigint | null, { budget }: Claim): Verdict | null {
  const remainder = residueOf(dividend?.expression ?? null, divisor && abs(divisor), budget);
  if (!dividend || remainder === null) return null;
  return {
    holds: remainder === 0n,
    expected: `${dividend.source} leaves remainder ${remainder} on division by ${divisor}`,
  };
}

const isMultiple: Test = (term, claim) => {
  const verdicts = claim.terms("divisors").map(({ integer }) => division(term, integer, claim));
  if (!verdicts.every((verdict) => verdict !== null)) return null;
  const isAny = /or /.test(claim.words("divisors"));
  // "Not divisible by 2 and 3" may mean by neither, or not by both.
  const isMixed = new Set(verdicts.map(({ holds }) => holds)).size > 1;
  if (isMixed && !isAny && claim.words("not")) return null;
  return verdicts.find(({ holds }) => holds === isAny) ?? verdicts[0] ?? null;
};

const isPrime: Test = ({ integer }, claim) => {
  const factors = primeFactors(integer, claim.budget);
  if (!factors) return null;
  const facts = ["1 is neither prime nor composite", `${integer} is prime`];
  return {
    holds: claim.words("composite") ? factors.length > 1 : factors.length === 1,
    expected: facts[factors.length] ?? `${integer} = ${formatFactors(factors)}`,
  };
};

const isPerfectPower: Test = ({ integer }, claim) => {
  if (integer === null || integer < 0n || integer > 2n ** 52n) return null;
  const degree = claim.words("cube") ? 3n : 2n;
  const root = floorRoot(integer, degree);
  const holds = root ** degree === integer;
  const between = `${root}^${degree} < ${integer} < ${root + 1n}^${degree}`;
  return { holds, expected: holds ? `${integer} = ${root}^${degree}` : between };
};

const isPowerOf: Test = ({ integer }, claim) => {
  const base = claim.integer("base");
  if (integer === null || base === null || integer < 2n || base < 2n || integer > 2n ** 64n) return null;
  let exponent = 0n;
  while (base ** exponent < integer) exponent++;
  const holds = base ** exponent === integer;
  const between = `${base}^${exponent - 1n} < ${integer} < ${base}^${exponent}`;
  return { holds, expected: holds ? `${integer} = ${base}^${exponent}` : between };
};

const compares: Test = (term, claim) => {
  const other = claim.terms("other").at(-1);
  const [a, b] = [term.value && toReal(term.value), other?.value ? toReal(other.value) : null];
  if (!term.value || !other?.value || a === null || b === null) return null;
  // Nobody mistakes the greater of two whole numerals, so the words mean something else, such as a rank.
  const arePlain = [term, other].every(({ source }) => /^[\d,]+$/.test(source));
  // Two close values may be one value, rounded. And of two negative numbers, either is called the larger.
  const isEqual = sameValue(term.value, other.value, 1e-6);
  if ((isEqual && term.integer === null) || (!isEqual && a === b) || (a < 0 && claim.words("size")))
    return null;
  const holds = isEqual
    ? claim.words("equal") !== ""
    : a > b === !/less|smaller|fewer/.test(claim.words("way"));
  if (arePlain && holds === !!claim.words("not")) return null;
  return {
    holds,
    expected: `${formatValue(term.value)} ${isEqual ? "=" : a > b ? ">" : "<"} ${formatValue(other.value)}`,
  };
};

const noun = "(?:(?:number|integer)s? )?";

export const propertyRules: PhraseRule[] = [
  property(
    "divisibility",
    "(?:(?:evenly |exactly )?divisible by |(?:a multiple|multiples) of )(?:both |either )?{divisors,} ",
    isMultiple,
  ),
  property("divisibility", "(?:a )?(?:factor|divisor)s? of {multiple=} ", ({ integer }, claim) =>
    division(claim.terms("multiple").at(-1), integer, claim),
  ),
  {
    kind: "divisibility",
    pattern: pattern(
      "{divisor=} (?:evenly )?(?:divides|(?<not>does not|not) (?:evenly )?divides?) (?:evenly )?(?:into (?=#\\d+ evenly)|(?<=evenly )into )?{multiple=} (?:evenly )?",
    ),
    judge(claim) {
      const [divisor, multiple] = [claim.integer("divisor"), claim.integer("multiple")];
      // "5 divides 2" is a contradiction reached on purpose, or a count of what 5 divides.
      if (divisor && multiple && abs(multiple) < divisor && !claim.words("not")) return null;
      const verdict = division(claim.terms("multiple").at(-1), divisor, claim);
      return verdict && { ...verdict, holds: verdict.holds === !claim.words("not") };
    },
  },
  property("prime", `(?:a )?(?:primes?|(?<composite>composite)) ${noun}`, isPrime),
  property("parity", `(?:an )?(?:even|(?<odd>odd)) ${noun}`, (term, claim) => {
    const even = division(term, 2n, claim)?.holds;
    if (even === undefined) return null;
    return { holds: even === !claim.words("odd"), expected: `${term.source} is ${even ? "even" : "odd"}` };
  }),
  property("power", `(?:a (?:perfect )?|perfect )(?:square|(?<cube>cube))s? ${noun}`, isPerfectPower),
  property("power", "(?:a power|powers) of {base} ", isPowerOf),
  property("digits", `(?:an? )?{count} digit ${noun}`, ({ integer, source }, claim) => {
    const count = claim.integer("count");
    if (integer === null || count === null || /^0|_/.test(source)) return null;
    const { length } = digitsOf(integer);
    return {
      holds: BigInt(length) === count,
      expected: `${integer} has ${length} digit${length > 1 ? "s" : ""}`,
    };
  }),
  property(
    "comparison",
    "(?:strictly |much |slightly )?(?<way>greater|less|more|(?<size>larger|bigger|smaller)) than (?<equal>or equal to )?{other=} ",
    compares,
  ),
];
