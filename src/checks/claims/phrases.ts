import type { WorkBudget } from "../../math/expression/evaluate.js";
import type { Finding, Setting } from "../finding.js";
import { isOnTrial } from "../proof/stance.js";
import { isQualified, standsAlone } from "./clause.js";
import { type Outline, outlineOf } from "./outline.js";
import type { Claim, PhraseRule } from "./phrase-rule.js";
import { termOf } from "./term.js";

/** Judges what a text says of particular numbers: that 91 is prime, or that 7 divides 50. */
export function checkPhrases(rules: readonly PhraseRule[], setting: Setting): Finding[] {
  if (!/\d/.test(setting.text) || setting.budget.remaining <= 0) return [];
  const outline = outlineOf(setting.text);
  // `matchAll` copies its pattern, which costs more than to find that nothing matches.
  return rules
    .filter(({ pattern }) => outline.shape.search(pattern) >= 0)
    .flatMap((rule) => [...outline.shape.matchAll(rule.pattern)].map((match) => ({ rule, match })))
    .sort((a, b) => a.match.index - b.match.index)
    .flatMap(({ rule, match }) => findingOf(rule, match, outline, setting) ?? []);
}

function findingOf(
  { kind, judge }: PhraseRule,
  match: RegExpExecArray,
  outline: Outline,
  { budget, notation }: Setting,
): Finding | null {
  const verdict = budget.remaining > 0 && standsAlone(match) && judge(claimOf(match, outline, budget));
  // With the budget spent, a test may have been cut short.
  if (!verdict || budget.remaining <= 0) return null;

  const { text, tokens, indexAt } = outline;
  const start = tokens[indexAt.get(match.index) ?? 0]?.start ?? 0;
  const end = tokens[(indexAt.get(match.index + match[0].length) ?? tokens.length) - 1]?.end ?? 0;
  const found = { kind, claim: quote(text.slice(start, end)), start, end };
  if (verdict.holds) return { ...found, status: "verified" };
  // Modulo 5, "the sum of the divisors of 6 is 2" is true.
  const mayHold =
    kind === "congruence"
      ? isOnTrial(text, start)
      : /aggregate|power/.test(kind) && notation.moduli.length > 0;
  return mayHold || isQualified(text, start)
    ? null
    : { ...found, status: "refuted", expected: verdict.expected };
}

function claimOf({ groups }: RegExpExecArray, outline: Outline, budget: WorkBudget): Claim {
  const words: Claim["words"] = (group) => groups?.[group] ?? "";
  const terms: Claim["terms"] = (group) =>
    [...words(group).matchAll(/#(\d+)/g)].map(([, index]) =>
      termOf(outline.tokens[Number(index)]?.source ?? "", budget),
    );
  return {
    words,
    terms,
    integer: (group) => terms(group).at(-1)?.integer ?? null,
    within: (match) => claimOf(match, outline, budget),
    budget,
  };
}

/** The words as written, less the delimiters that the cut may have left unpaired. */
function quote(written: string): string {
  const plain = written
    .replace(/\\[()[\]]|\\?\$|\*\*|&/g, "")
    .replace(/\s+/g, " ")
    .trim();
  return plain.split("(").length > plain.split(")").length ? `${plain})` : plain;
}
