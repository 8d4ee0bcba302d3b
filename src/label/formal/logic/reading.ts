import { type Formula, negate, parseFormula } from "./formula.js";
import { VERDICTS, type Verdict } from "./problems.js";

export type ProofLine =
  /** Citations are spelt `fact 2` and `step 1`. */
  | { readonly kind: "inference"; number: number | null; cited: string[]; conclusion: Formula }
  | { readonly kind: "answer"; verdict: Verdict }
  /** Such as "Here is the proof:". */
  | { readonly kind: "heading" };

const LONGEST_LINE = 400;
const MARKUP = /[*$`]|\\[()[\],;]|\\(?:text|boxed|mathrm)\b|[{}]|^\s*(?:#+|[-•]) /g;
const NUMBERING = /^(?:step ?(\d+) ?[:.)]|(\d+)[.)]) */i;
const HEADING = /^(?:here is|here's|let's|let us|proof|solution|steps)[a-z' ,-]*[:.]?$/;
const ANSWER =
  /^(?:(?:so|thus|hence|therefore),? )?(?:(?:the )?(?:final )?(?:answer|hypothesis)(?: is:?|:) ?)?"?([a-z]+)[.!"]*$/;
const CITATION = /\b(fact|step)s? ?#?(\d+(?:(?:,? and |, ?| & )\d+)*)/gi;
/** A citation may quote what it cites: `fact 1 (A → B)`. */
const QUOTED = /(\b(?:fact|step) ?\d+) \((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)/gi;
const RULE =
  /\(?\b(?:(?:by|using|via|with|applying) )?(?:modus (?:ponens|tollens)|(?:disjunctive|hypothetical) syllogism|(?:conjunction|disjunction)(?: (?:elimination|introduction))?|simplification|contraposition|de morgan's laws?)\)?/gi;
const LINKING =
  "from|by|using|with|and|on|to|combining|together|we|can|it|this|follows|gets?|gives?|have|know|obtain|derive|deduce|infer|conclude|that|so|thus|hence|therefore";
/** What stands between a formula and the citations, each of which has become `@`. */
const CITING = String.raw`(?:[\s,:;.@]|\(\s*(?:from |by )?@(?:[\s,@]|and)*\)|\b(?:${LINKING})\b)`;
const BEFORE = new RegExp(`^${CITING}*`, "i");
const AFTER = new RegExp(`${CITING}*$`, "i");
const TRUTH = / (?:holds|(?:is|must be) (true|false))$/;

/** Null for a line with any word that could change its meaning unseen. */
export function readProofLine(written: string): ProofLine | null {
  if (written.length > LONGEST_LINE) return null;
  const line = written.replace(MARKUP, "").replace(/\s+/g, " ").trim();
  const numbering = NUMBERING.exec(line);
  const text = line.slice(numbering?.[0].length);

  const word = ANSWER.exec(text.toLowerCase())?.[1]?.replace(/proven$/, "proved");
  const verdict = VERDICTS.find((each) => each === word);
  if (verdict) return { kind: "answer", verdict };
  if (!text || HEADING.test(text.charAt(0).toLowerCase() + text.slice(1))) return { kind: "heading" };

  const cited = [...text.matchAll(CITATION)].flatMap(([, source = "", list = ""]) =>
    (list.match(/\d+/g) ?? []).map((number) => `${source.toLowerCase()} ${number}`),
  );
  const bare = text.replace(QUOTED, "$1").replace(CITATION, "@").replace(RULE, " ");
  const conclusion = statedBy(bare.replace(BEFORE, "").replace(AFTER, ""));
  if (!conclusion || cited.length === 0) return null;
  const number = numbering ? Number(numbering[1] ?? numbering[2]) : null;
  return { kind: "inference", number, cited, conclusion };
}

function statedBy(claim: string): Formula | null {
  const truth = TRUTH.exec(claim);
  const formula = parseFormula(claim.slice(0, truth?.index));
  if (!formula || truth?.[1] !== "false") return formula;
  // "A or B is false" may deny the whole, or B alone.
  return "left" in formula ? null : negate(formula);
}
