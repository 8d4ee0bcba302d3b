import { type Claim, type PhraseRule, pattern, type Verdict } from "./phrase-rule.js";

const numeral = /^(\d[\dA-F]{0,63})(?:_(?:\{ ?(\d\d?) ?\}|(\d\d?)))?$/;

const inBase = (n: bigint, base: number): string => n.toString(base).toUpperCase();

/** "87 in base 3 is 10020". The same words can also mean that the first numeral is the one in that base. */
function judgeConversion(claim: Claim): Verdict | null {
  const base = Number(claim.words("binary") ? 2n : claim.integer("base"));
  const [number, stated] = [claim.terms("n").at(-1), claim.terms("stated").at(-1)];
  const [, digits, braced, bare] = numeral.exec(stated?.source ?? "") ?? [];
  if (!digits || number?.integer == null || number.integer < 0n || base < 2 || base > 16) return null;
  if (Number(braced ?? bare ?? base) !== base || (base === 10 && !number.source.includes("_"))) return null;
  const expected = inBase(number.integer, base);
  const isReversed = stated?.integer != null && inBase(stated.integer, base) === number.source;
  return { holds: isReversed || expected === digits.replace(/^0+(?=.)/, ""), expected };
}

/** `41 = 1112_3`, where one numeral names its base. */
function judgeEquality(claim: Claim): Verdict | null {
  const sides = [...claim.terms("left"), ...claim.terms("right")].map(({ source, integer }) => {
    const [, digits, braced, bare] = numeral.exec(source) ?? [];
    return { digits, integer, base: Number(braced ?? bare ?? 0) };
  });
  const [other, based] = sides.toSorted((a, b) => (a.base % 10 ? 1 : 0) - (b.base % 10 ? 1 : 0));
  if (!other?.digits || !based?.digits || other.integer === null || based.integer === null) return null;
  if (based.base < 2 || based.base > 16 || based.base === 10 || other.digits === based.digits) return null;
  return {
    holds: other.integer === based.integer,
    expected: `${other.integer} = ${inBase(other.integer, based.base)}_${based.base}`,
  };
}

const base = "(?:base {base} |(?<binary>binary ))";
const is = "(?:is |(?:is|can be) (?:written|represented|expressed) as )(?:: )?";

export const baseRules: PhraseRule[] = [
  { kind: "base", pattern: pattern(`{n} in ${base}${is}{stated} `), judge: judgeConversion },
  { kind: "base", pattern: pattern(`in ${base}, {n} ${is}{stated} `), judge: judgeConversion },
  {
    kind: "base",
    pattern: pattern(`the ${base}(?:representation of|expression for) {n} ${is}{stated} `),
    judge: judgeConversion,
  },
  { kind: "base", pattern: pattern("{left} = {right} "), judge: judgeEquality },
];
