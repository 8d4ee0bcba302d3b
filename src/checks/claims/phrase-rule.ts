import type { WorkBudget } from "../../math/expression/evaluate.js";
import type { Term } from "./term.js";

/** A piece of an outline that a rule's pattern matched. */
export interface Claim {
  /** The words of a named group, or "" where it took no part. */
  words(group: string): string;
  terms(group: string): Term[];
  /** The group's last term, where that is a whole number. */
  integer(group: string): bigint | null;
  /** A further match within this one. */
  within(match: RegExpExecArray): Claim;
  budget: WorkBudget;
}

export interface Verdict {
  holds: boolean;
  /** What is true. */
  expected: string;
}

export interface PhraseRule {
  kind: string;
  pattern: RegExp;
  /** Null where the claim cannot be judged. */
  judge(claim: Claim): Verdict | null;
}

const term = String.raw`#\d+ `;
const slots: Record<string, string> = {
  "": term,
  "=": `${term}(?:= ${term}){0,12}`,
  // A long list is tried from its first term only, and not again from each.
  ",": `(?<!${term}, )${term}(?:, ${term}){0,200}(?:(?:, )?(?:and|or|nor) ${term})?`,
};

/**
 * A pattern over an outline, where every word is followed by a space.
 * `{n} ` is a term, `{n=} ` a chain of equal terms and `{n,} ` a list, each captured as `n`.
 */
export function pattern(...parts: string[]): RegExp {
  const source = parts
    .join("")
    .replace(/\{([a-z]+)([=,]?)\} /g, (_, name, slot) => `(?<${name}>${slots[slot]})`);
  return new RegExp(`(?<![^ ])${source}`, "g");
}
