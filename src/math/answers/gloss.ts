import { normalise } from "./normalise.js";
import { numberOf, readQuantity } from "./quantity.js";

const ASIDE = /^(.{0,400}?\S)(?<!\\left|[-+*/^=,]) \(((?:[^()]|\([^()]*\))+)\)$/s;
const RESTATES = /^(?:(?:or|about|approx(?:imately|\.)?|roughly|i\.e\.|that is|[=≈])[, ]*)*/;
/** These change the answer, or hedge it. */
const QUALIFIES = /^(?:mod|base|remainder|or|and|if|when|unless)\b/i;
const PROPER_NAME = /^(?!Yes|No$|True|False)\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+){0,3}$/u;
const ROUNDING = 0.02;

/** An answer and the brackets after it, where these only explain or restate it: `33 (42 minus 9)`, `3/8 (37.5%)`. */
export function partGloss(text: string): { answer: string; gloss: string } | null {
  const [, answer, gloss] = (text.endsWith(")") && ASIDE.exec(text)) || [];
  if (!answer || !gloss) return null;
  const restated = normalise(gloss).replace(RESTATES, "");
  const other = readQuantity(restated);
  if (other && isRounding(normalise(answer), restated)) return { answer, gloss };
  // Without words, as in `2 (x + 1)`, it is a factor.
  const isRemark = other ? other.label !== undefined : /(?<![\\a-z])\p{L}{2}|=/u.test(gloss);
  return isRemark && !QUALIFIES.test(gloss) ? { answer, gloss } : null;
}

/** As in `Paris (Texas)`. */
export function tellsNamesakesApart(answer: string, gloss: string): boolean {
  return PROPER_NAME.test(answer) && PROPER_NAME.test(gloss);
}

/** Whether two normalised numbers differ by no more than a rounding. */
export function isRounding(a: string, b: string): boolean {
  const quantities = [a, b].map((each) => readQuantity(each.slice(each.lastIndexOf("=") + 1).trim()));
  return [true, false].some((converted) => {
    const [x = 0, y = 0] = quantities.map((quantity) => numberOf(quantity, converted));
    return Math.abs(x - y) <= ROUNDING * Math.abs(x);
  });
}
