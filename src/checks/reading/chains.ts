import { clausesOf, splitAt } from "./clauses.js";
import type { Lexeme } from "./lexemes.js";
import { phrasesOf } from "./phrases.js";
import type { Chain } from "./side.js";
import { endsInUnit, type Side, sideOf } from "./side.js";
import { relationOf } from "./signs.js";
import { verbalChains } from "./verbal.js";

/**
 * The chains of relations in a text, in order, whether true or false, asserted or not.
 * A text that opens with a relation continues from `carried`.
 */
export function readChains(text: string, carried: Side | null = null): Chain[] {
  const clauses = clausesOf(text);
  return clauses
    .flatMap((clause, index) => chainsIn(clause, index === 0 ? carried : null))
    .concat(verbalChains(text, clauses))
    .sort((a, b) => (a[0]?.position ?? 0) - (b[0]?.position ?? 0));
}

function chainsIn(clause: readonly Lexeme[], carried: Side | null): Chain[] {
  const { pieces, separators } = splitAt(clause, "relation");
  if (separators.length === 0) return [];
  const stretches = pieces.map((piece, index) => endsOf(piece, separators[index]));
  const chains: Chain[] = [];

  for (const [index, sign] of separators.entries()) {
    const relation = relationOf(sign.source);
    if (!relation) continue;
    const left = index === 0 && pieces[0]?.length === 0 ? carried : (stretches[index]?.tail ?? null);
    const link = { left, relation, right: stretches[index + 1]?.head ?? null, position: sign.start };
    const open = chains.at(-1);
    if (open && left && open.at(-1)?.right === left) open.push(link);
    else chains.push([link]);
  }
  return chains;
}

/** The sides that a stretch starts and ends with: in `7 and then 7 * 2`, they are `7` and `7 * 2`. */
function endsOf(stretch: readonly Lexeme[], nextSign?: Lexeme): { head: Side | null; tail: Side | null } {
  const phrases = phrasesOf(stretch);
  const [first, last] = [phrases[0], phrases.at(-1)];
  const head = first?.before.length === 0 ? sideOf(first, undefined, phrases[1]) : null;
  // The subject of a verb can be long: "the number of divisors of 3 * 5 equals 4".
  const endsSubject =
    nextSign?.written.includes("equal") && stretch.some(({ source }) => /^(?:of|in|when|by)$/.test(source));
  if (!last || endsSubject || !endsInUnit(last)) return { head, tail: null };
  return { head, tail: head && last === first ? head : sideOf(last, phrases.at(-2)) };
}
