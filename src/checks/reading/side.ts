import { maxExpressionLength, parseExpression } from "../../math/expression/parse.js";
import type { Expression } from "../../math/expression/tree.js";
import { anyOf } from "../word-list.js";
import type { Lexeme } from "./lexemes.js";
import type { Phrase } from "./phrases.js";
import type { Relation } from "./signs.js";

/** What stands on one side of a relation. */
export interface Side {
  /** As written, less the words that follow it. */
  text: string;
  /** Where it is in the text. */
  start: number;
  end: number;
  /** The words that follow it, as written. */
  suffix: string;
  /** The maths alone, as it was parsed. */
  source: string;
  /** Null where it is not understood. */
  expression: Expression | null;
  /** The words between its operands and just after them, in lower case. */
  units: string[];
  /** Whether letters in it, or joined to its end, were taken for words. They could be unknowns, as in `2abi`. */
  hasWords: boolean;
  /** The words around it may be part of the quantity, as in `half of 6 + 4` or `2 hours 30 minutes`. */
  uncertain: boolean;
  /** Whether prose leads straight into it, so that a lone number may be a label, as in `day 2`. */
  followsWord: boolean;
  /** Whether a dash before it was taken for a bullet. It could be a minus sign. */
  followsDash: boolean;
  isTypeset: boolean;
}

/** Words that do arithmetic on the number beside them. */
const operating = anyOf(`
  half halves twice double[ds]? triple[ds]? thrice thirds? fourths? fifths? sixths? eighths? tenths? negative root squared cubed
  power factorial choose mod modulo base log ln sin cos tan sine cosine tangent reciprocal floor ceiling absolute
  hundreds? thousands? millions? billions? trillions? dozens? remainder rem`);
const operatingBefore =
  /\b(?:times|than|by|over|less|digits? of|square of|cube of|(?:average|mean) of|(?:one|two|three|four|five|six|seven|eight|nine|ten)(?: \w+)?)$/i;
const operatingAfter =
  /^(?:(?:\w+ )?(?:less|more|fewer) than|times|over|out of|to the|added|subtracted|(?:\w+ )?of$)/i;
/** Words that start a new thought, so that what is before them is apart from what is after. */
const linking = anyOf(`
  is are was were be has have had so then thus therefore hence since because which that gives? giving gets? means? makes? making
  leaves? leaving yields? results_in leads_to costs? needs? but while when where if or will would total`);

const wordsOf = (lexemes: readonly Lexeme[]): string[] =>
  lexemes.filter(({ kind }) => kind === "word").map(({ source }) => source.toLowerCase());

/** Whether the words after a phrase are only its unit, so that a relation after them is still about it. */
export function endsInUnit({ after }: Phrase): boolean {
  const words = wordsOf(after);
  return words.length <= 4 && !linking.test(words.join(" ").replace(/total$/, "")) && !words.includes("and");
}

/** `previous` and `next` are the neighbouring phrases of the same clause. */
export function sideOf(phrase: Phrase, previous?: Phrase, next?: Phrase): Side {
  const source = phrase.maths
    .map((part, index) => (part.spaced && index > 0 ? " " : "") + spelling(part))
    .join("");
  const isReadable = !phrase.hasWordOperand && source.length <= maxExpressionLength;
  const lead = phrase.before.at(-1);
  return {
    text: phrase.lexemes
      .map((part) => part.written)
      .join("")
      .trim(),
    start: phrase.lexemes[0]?.start ?? 0,
    end: phrase.lexemes.at(-1)?.end ?? 0,
    suffix: phrase.after
      .map((part) => (part.kind === "edge" ? "" : part.written))
      .join("")
      .trimEnd(),
    source,
    expression: isReadable ? parseExpression(source) : null,
    units: [...wordsOf(phrase.units), ...wordsOf(phrase.after).slice(0, 3)],
    hasWords:
      wordsOf(phrase.units).length > 0 || (phrase.after[0]?.kind === "word" && !phrase.after[0].spaced),
    uncertain: opensLoosely(phrase, previous) || closesLoosely(phrase, next) || isWordy(phrase),
    followsWord: lead?.kind === "word",
    followsDash: lead?.kind === "bullet" && "-–".includes(lead.source),
    isTypeset: phrase.maths.every(({ isTypeset }) => isTypeset),
  };
}

// A command needs a space to end its name, once the decoration that followed it is gone.
const spelling = ({ source }: Lexeme): string => (/^\\[a-z]+$/i.test(source) ? `${source} ` : source);

function opensLoosely({ before, maths }: Phrase, previous?: Phrase): boolean {
  if (maths[0]?.source === "+") return true;
  const words = wordsOf(before);
  if (before.at(-1)?.kind === "edge")
    return previous !== undefined && words.length <= 2 && /^(?:of|times|by)$/.test(words.at(-1) ?? "");
  const near = words.slice(-3).join(" ");
  if (operating.test(near) || operatingBefore.test(near)) return true;
  // `a = 1 and 2 + 3 = 5` is two statements, but `= 1 and 1/2` is one number.
  if (previous?.before.length === 0 && words.at(-1) === "and") return maths[1]?.source === "/";
  return previous !== undefined && !linking.test(words.join(" "));
}

function closesLoosely({ after }: Phrase, next?: Phrase): boolean {
  const words = wordsOf(after);
  const remark = after.find(({ kind }) => kind === "aside")?.source ?? "";
  if (operating.test(words.slice(0, 2).join(" ")) || /\b(?:mod|base)/.test(remark)) return true;
  if (after[0]?.kind === "edge" || !next) return false;
  return (
    operatingAfter.test(words.join(" ")) ||
    (words.filter((word) => word !== "and").length <= 1 && !linking.test(words.join(" ")))
  );
}

/** Whether the words among the operands say more than what is being counted. */
function isWordy({ units, maths }: Phrase): boolean {
  const words = wordsOf(units).join(" ");
  if (operating.test(words) || linking.test(words) || /\band\b/.test(words)) return true;
  if (units.some(({ kind, source }) => kind === "edge" || (kind === "aside" && /^\(\d/.test(source))))
    return true;
  // Speech has no brackets: "2 plus 3 times 4" can be either 14 or 20.
  const operators = maths.filter(({ kind, source }) => kind === "operator" && source !== "/");
  return (
    operators.some(({ written }) => /^ ?[a-z]{2}/.test(written)) &&
    new Set(operators.map(({ source }) => source)).size > 1
  );
}

/** Two neighbouring sides of a chain. A side is null where it is prose, as in `Total = 3 + 4`. */
export interface Link {
  left: Side | null;
  relation: Relation;
  right: Side | null;
  /** Where the relation's sign is in the text. */
  position: number;
  /** It has no sign, but words such as "simplifies to". */
  verbal?: boolean;
}

/** `a = b < c` is two links, and the same object `b` is in both. */
export type Chain = Link[];
