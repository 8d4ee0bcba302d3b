import { nodesOf } from "../../math/expression/tree.js";
import type { Lexeme } from "./lexemes.js";
import { phrasesOf } from "./phrases.js";
import type { Chain } from "./side.js";
import { type Side, sideOf } from "./side.js";

const markup = /\\[()[\]]|[$*]/g;
/** Words that say that one expression is another. */
const rewriting =
  /^[,.]? ?(?:(?:which|this|that|this expression|it) )?(?:further )?(?:(?:simplifies|reduces|expands|evaluates|factors)(?: further)? (?:to|as|into)|can be (?:simplified|rewritten|written|factored|expanded) (?:to|as|into)|is the same as):?$|^\.? ?(?:simplifying|expanding|combining like terms)(?: this| further)?,? (?:we get|we have|gives(?: us)?):?$/i;
const being = /^(?:,? which )?(?:is|gives(?: us)?|makes)(?: just| simply)?$/;
/** The first expression must be the whole subject: not so in "the remainder of 7 * 8 is 1". */
const opening =
  /(?:^|[.:;!,]|\b(?:so|then|that|since|because|now|thus|well|but|get|have|has|is|expression))$/i;
/** The second must be the whole complement: not so in "3 * 4 is 2 more than 10". */
const closing = /^ ?(?:$|[.;!]|, (?:so|and|which)\b|\n|(?!times|less|plus|minus)[a-z]{2,12}s[.,])/;

/** Equalities said in words: `6 × 7 is 42`, `2x + 3x simplifies to 5x`. */
export function verbalChains(text: string, clauses: readonly (readonly Lexeme[])[]): Chain[] {
  const sides = clauses
    .filter((clause) => clause.every(({ kind }) => kind !== "relation"))
    .flatMap((clause) => phrasesOf(clause))
    .sort((a, b) => (a.lexemes[0]?.start ?? 0) - (b.lexemes[0]?.start ?? 0));
  const plain = (from: number, to: number): string => text.slice(Math.max(0, from), to).replace(markup, "");

  return sides.flatMap((second, index): Chain[] => {
    const first = sides[index - 1];
    const [from, to] = [first?.lexemes.at(-1)?.end ?? 0, second.lexemes[0]?.start ?? 0];
    if (!first || to - from > 80) return [];
    const verb = plain(from, to).replace(/\s+/g, " ").trim();
    if (!rewriting.test(verb) && !being.test(verb)) return [];
    const [left, right] = [sideOf({ ...first, after: [] }), sideOf({ ...second, before: [] })];
    const before = plain(left.start - 24, left.start).trim();
    if (!opening.test(before) || !closing.test(plain(right.end, right.end + 20))) return [];
    // "Is" also names a thing's worth: "3/4 is 15", "x + 1 is 5".
    if (being.test(verb) && (!isCalculation(left) || /,$/.test(before))) return [];
    return [[{ left, relation: "=", right, position: from, verbal: true }]];
  });
}

function isCalculation({ expression, source }: Side): boolean {
  const nodes = expression ? nodesOf(expression) : [];
  return (
    nodes.every(({ kind }) => kind !== "variable") &&
    !/^(?:\d+[-/]\d+|[\d.]+ ?%|\\[dt]?frac *\{\d+\} *\{\d+\})$/.test(source)
  );
}
