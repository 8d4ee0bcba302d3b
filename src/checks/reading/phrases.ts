import type { Lexeme } from "./lexemes.js";

/** Unbroken maths, and the words in and around it. */
export interface Phrase {
  /** From the first piece of maths to the last, with any words between. */
  lexemes: Lexeme[];
  maths: Lexeme[];
  before: Lexeme[];
  after: Lexeme[];
  /** The words that follow its operands: `boxes`, in `3 boxes * 12`. */
  units: Lexeme[];
  /** A word stands where an operand should, as in `3 * cost`. */
  hasWordOperand: boolean;
}

const isProse = ({ kind }: Lexeme): boolean =>
  kind === "word" || kind === "aside" || kind === "edge" || kind === "bullet";

/** Finds the phrases in what lies between two relations. */
export function phrasesOf(stretch: readonly Lexeme[]): Phrase[] {
  const lexemes = absorbUnitSigns(stretch);
  const phrases: Phrase[] = [];
  let words: Lexeme[] = [];

  for (const [index, lexeme] of lexemes.entries()) {
    if (isProse(lexeme)) {
      words.push(lexeme);
      continue;
    }
    const current = phrases.at(-1);
    const isNegativeSign = lexeme.source === "-" && lexeme.spaced && !lexemes[index + 1]?.spaced;
    const takesOperand = (lexeme.kind === "operator" && !isNegativeSign) || lexeme.kind === "close";
    const wantsOperand = ["operator", "open"].includes(current?.maths.at(-1)?.kind ?? "");

    if (current && (words.length === 0 || takesOperand || wantsOperand)) {
      current.hasWordOperand ||= words.length > 0 && wantsOperand;
      for (const word of words) {
        current.units.push(word);
        current.lexemes.push(word);
      }
      current.lexemes.push(lexeme);
      current.maths.push(lexeme);
    } else {
      if (current) current.after = words;
      const followsWord = ["word", "aside"].includes(words.at(-1)?.kind ?? "");
      const hasWordOperand = followsWord && (takesOperand || !lexeme.spaced);
      phrases.push({
        lexemes: [lexeme],
        maths: [lexeme],
        before: words,
        after: [],
        units: [],
        hasWordOperand,
      });
    }
    words = [];
  }
  const last = phrases.at(-1);
  if (last) last.after = words;
  return phrases;
}

/** The signs in `pens/box`, `$5/hour` and `cm^2` belong to the unit. */
function absorbUnitSigns(stretch: readonly Lexeme[]): Lexeme[] {
  const result = [...stretch];
  for (let index = 0; index < result.length; index++) {
    const followsWord = result[index - 1]?.kind === "word";
    const next = result.slice(index, index + 4);
    const [sign, word] = next;
    const isPer = sign?.source === "/" && word?.kind === "word" && (followsWord || !sign.spaced);
    const power =
      followsWord && /^(?:[²³]|\^ [23]|\^ \{ [23] \})(?= |$)/.exec(next.map((part) => part.source).join(" "));
    const length = isPer ? 1 : power ? power[0].split(" ").length : 0;
    for (const [offset, part] of next.slice(0, length).entries())
      result[index + offset] = { ...part, kind: "word" };
  }
  return result;
}
