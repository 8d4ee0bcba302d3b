import { decorations, functionNamed, isWord } from "../../math/expression/vocabulary.js";
import type { LexemeKind } from "./signs.js";
import { punctuation } from "./signs.js";

export interface Surroundings {
  /** A `label` is the inside of `\text{...}`. */
  mode: "prose" | "formula" | "label";
  /** A few characters on either side. */
  before: string;
  after: string;
  previous: LexemeKind | undefined;
}

/** A decoration, such as a currency sign, is quoted in a claim and not parsed. */
type Meaning = [kind: LexemeKind, source: string] | "decoration" | "nothing";

/** What a sign or a run of letters means where it stands. `symbol` is the safe default, as it only silences. */
export function classify(written: string, around: Surroundings): Meaning {
  const meaning = ambiguousSign(written, around) ?? punctuation.get(written);
  if (meaning) return meaning;
  if (decorations.has(written)) return "decoration";
  return [/^[a-zA-Z]/.test(written) && isProse(written, around) ? "word" : "symbol", written];
}

const label =
  /(?:\b(?:Day|Week|Month|Year|Step|Case|Part|Item|Round) \d+|[a-z] \d+\*\*|[a-z]\*\*|[a-z]{3}day) $/;
const cheer = /[\u{1F600}-\u{1F60E}🙂🤓🥳🎉🎊🎯👍👏👌💡💪💯🔥🚀✨✔☑]/u;
const unitSymbol = /^(?:[ghmsAJKLNVW]|[kmMG][AJLNVW]|[kMGT]i?B|[kMG]?(?:Hz|Pa|Wh)|dB|ms)$/;

function ambiguousSign(written: string, { mode, before, after, previous }: Surroundings): Meaning | null {
  // Elsewhere a picture may be an unknown or a made-up operator, and a cross may deny what it follows.
  if (cheer.test(written)) {
    const isOperand = /[-+*/×=(] ?$/.test(before) || /^\uFE0F? ?[-+*/×=<>]/.test(after);
    const isOperator = /[\d)] ?$/.test(before) && /^\uFE0F? ?[\d(]/.test(after);
    return isOperand || isOperator ? null : ["stop", written];
  }
  switch (written) {
    case "-":
    case "–":
    case "+":
    case "*":
    case "•": {
      const startsItem =
        previous === undefined || previous === "line" || previous === "stop" || previous === "comma";
      // The dash of `Day 2 - 7 x 8` and of `**Week 1** – 36` ends a label.
      const endsLabel =
        "-–".includes(written) && (label.test(before) || (written === "–" && /^[A-Z][a-z]+ $/.test(before)));
      if (mode === "prose" && endsLabel && after.startsWith(" ")) return ["stop", written];
      return mode === "prose" && startsItem && after.startsWith(" ") ? ["bullet", written] : null;
    }
    case "**": {
      const isPower =
        (/[\d)]$/.test(before) && /^[\d(-]/.test(after)) || (before.endsWith(" ") && after.startsWith(" "));
      return isPower ? null : "nothing";
    }
    case "...":
    case "…":
    case "\\dots":
    case "\\ldots":
    case "\\cdots":
      return /\.\d+ ?$/.test(before) ? "nothing" : null;
    case ":": {
      const isRatio = (mode === "formula" && !before.endsWith("}")) || /[\d)] $/.test(before);
      return isRatio ? ["operator", written] : null;
    }
    case "!":
      return mode === "formula" || /[\d)}]$|\b[a-z]$/.test(before) ? null : ["stop", written];
    case "\\$":
      // Between two numbers it is an operator that the problem has made up.
      return /[\d)][\\ ]*$/.test(before) && /^[\\ ]*[\d(]/.test(after) ? ["symbol", "?"] : null;
    case "`":
      return "nothing";
    default:
      return null;
  }
}

function isProse(letters: string, { mode, before, after }: Surroundings): boolean {
  if (mode === "label") return !/^(?:gcd|lcm)$/i.test(letters);
  if (letters === "pi" || (functionNamed(letters) && /^(?:[(_^]| \()/.test(after))) return false;
  if (mode === "formula") return letters.length > 2 && isWord(letters);
  if (unitSymbol.test(letters) && /\d $|\$[\d.,]+\/$|[a-zA-Z]{2}\/$|\d [a-zA-Z]\/$/.test(before)) return true;
  if (/^[aAI]$/.test(letters)) return /^ [a-z]{2}/.test(after);
  return isWord(letters) || /^(?:an|at|by)$/i.test(letters);
}

const sentence = /(?<![\\a-zA-Z])(?:[a-zA-Z]{2,} [a-zA-Z]{3}|[a-z]{4,} )|\n\n/;

/** Whether this dollar sign is a delimiter, and not money: it has a partner, with no prose between them. */
export function opensFormula(text: string, index: number): boolean {
  if (/\d/.test(text.charAt(index - 1))) return false;
  const [, content, next = ""] =
    /^\$((?:\\.|[^$\\])+)\$(\.?\d)?/s.exec(text.slice(index, index + 1_000)) ?? [];
  if (content === undefined || next !== "" || /^\d[\d,.]* [a-z]+ $/.test(content)) return false;
  return content.includes("\\") || !sentence.test(content);
}
