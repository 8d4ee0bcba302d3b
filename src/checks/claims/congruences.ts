import { isLone } from "../operand.js";
import { abs } from "./integers.js";
import { type Claim, type PhraseRule, pattern, type Verdict } from "./phrase-rule.js";
import { residueOf } from "./residue.js";
import type { Term } from "./term.js";

const side = String.raw`#\d+ (?:mod #\d+ )?`;

/** Judges each link of `a = b ≡ c (mod m)` or `a mod m = b mod m = c` that is a congruence. */
function judgeChain(claim: Claim): Verdict | null {
  const terms = claim.terms("chain");
  const sides = claim
    .words("chain")
    .split(/(?=[=≡]|is )/)
    .map((words) => {
      const [term, modulus] = terms.splice(0, words.includes("mod") ? 2 : 1);
      return { term, modulus, isCongruent: /^≡| to /.test(words) };
    });
  const moduli = new Set(sides.flatMap(({ modulus }) => (modulus ? [modulusOf(modulus)] : [])));
  const [modulus] = moduli;
  if (!modulus || moduli.size > 1) return null;

  let verdict: Verdict | null = null;
  for (const [index, right] of sides.entries()) {
    const left = sides[index - 1];
    if (!left?.term || !right.term || !(right.isCongruent || left.modulus || right.modulus)) continue;
    // `1 ≡ 0 (mod 3)` is a contradiction reached on purpose.
    if (isResidue(left.term, modulus) && isResidue(right.term, modulus)) continue;
    const [a, b] = [left.term, right.term].map((term) => residueOf(term.expression, modulus, claim.budget));
    if (a === null || b === null) continue;
    const [worked, residue] = isResidue(left.term, modulus) ? [right.term, b] : [left.term, a];
    verdict = { holds: a === b, expected: `${worked.source} ≡ ${residue} (mod ${modulus})` };
    if (!verdict.holds) break;
  }
  return verdict;
}

/** In `7 mod 3 + 1`, what follows the word is more than the modulus. */
function modulusOf({ source, integer }: Term): bigint | null {
  return /^(?:\{.*\}|[\d,]+(?:\^\d+)?)$/.test(source) ? integer : null;
}

function isResidue({ expression, integer }: Term, modulus: bigint): boolean {
  return expression !== null && isLone(expression) && integer !== null && abs(integer) < modulus;
}

/** A rule for a remainder stated in words, which may be the least one or only congruent to it. */
function remainder(words: string): PhraseRule {
  return {
    kind: "remainder",
    pattern: pattern(words),
    judge(claim) {
      const modulus = claim.integer("modulus");
      const [actual = null, stated = null] = ["dividend", "stated"].map((group) =>
        residueOf(claim.terms(group).at(-1)?.expression ?? null, modulus, claim.budget),
      );
      if (actual === null || stated === null || (claim.integer("dividend") ?? 0n) < 0n) return null;
      return { holds: actual === stated, expected: `${actual}` };
    },
  };
}

const leaves = "(?:leaves|gives|has|yields|is) (?:us )?";
const quotient = "(?:(?:a quotient of )?#\\d+ (?:, )?(?:with |and )?)?";

export const congruenceRules: PhraseRule[] = [
  {
    kind: "congruence",
    pattern: pattern(
      `(?<chain>${side}(?:(?:=|≡|is (?:congruent|equivalent) to|(?<=mod #\\d+ )is) ${side}){1,20})`,
    ),
    judge: (claim) => (claim.words("chain").includes("mod") ? judgeChain(claim) : null),
  },
  remainder("the remainder (?:when|of) {dividend=} (?:when |is )?divided by {modulus} is (?:: )?{stated=} "),
  remainder(
    `{dividend=} (?:when )?divided by {modulus} ${leaves}${quotient}(?:a )?remainder (?:of )?{stated} `,
  ),
];
