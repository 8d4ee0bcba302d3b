import { limits } from "../../core/limits.js";
import { findBlocks } from "../steps/blocks.js";
import { splitSentences } from "../steps/sentences.js";
import type { SameAnswer } from "./compare.js";
import { CALCULATOR_NOTE, type Found, findExpressions, resultOf } from "./prose.js";
import { isMeasurement } from "./quantity.js";

const MARK = new RegExp(
  [
    // With more lines under it, "####" is a heading.
    String.raw`(?<!#)####(?!#)(?=[^\n]{1,200}(?![^])| ?[-$\d.,/]{1,40}$)`,
    String.raw`^\*{0,2}A:(?=[^\n]{1,200}(?![^]))`,
    String.raw`(?<!\b(?:check|verify|test|confirm)(?:ing)? (?:the|our|my|this) (?:final )?)\banswers?(?:\\?"|\*\*)? ?[:=]`,
    String.raw`^\*{0,2}(?:final )?answer(?: is\b| [-–—] )`,
    String.raw`^[#* ]{0,8}(?:final )?answer\*{0,2}$`,
    String.raw`\b(?:the|our|my|final|correct|right|best) (?:answers?|(?<=correct )(?:option|choice)s?)(?: to [\w ]{1,30}?)?(?:\*\*)? (?:is|are|(?:would|should|must|will) be)\b`,
    "<answer>|答案[是为：:]",
  ].join("|"),
  "gim",
);
/** Only the last marks of a step are tried, which bounds the work on a text made of marks. */
const MARKS_TRIED = 8;
/** "The answer is correct" and "the answer is not 5" name no answer. */
const REMARK =
  /^(?:not|an?(?= [a-z])|in|as|to|also|still|(?:in)?correct|right|wrong|reasonable|consistent|valid|unique|(?:the )?same|given|expected|between|(?:less|more|greater|smaller) than|at (?:least|most))\b/;
const REASON = /(?:,? (?:because|since)|, (?:as|so|which|\S{1,20} (?:more|less|fewer))) .*/s;
const CHOICES =
  /^(?:options? |choices? )?(\(?[A-J]\)?(?:(?:,? and |, ?| & |)\(?[A-J]\)?){0,9})(?:(?<=\))|[.:*]|$)/;

/** The last answer that a step states in words ("the answer is") or after a label ("Answer:", "####"). */
export function findStated(step: string, nextStep: string, same: SameAnswer): string | null {
  const marks = [...step.matchAll(MARK)];
  for (const { 0: mark, index } of marks.slice(-MARKS_TRIED).reverse()) {
    const rest = step.slice(index + mark.length, index + mark.length + limits.referenceLength);
    // Steps that the caller split may part "The answer is:" from the answer.
    const statement = firstStatement(/[^\s:*]/.test(rest) ? rest : nextStep.slice(0, limits.referenceLength));
    const answer =
      mark === "####" && /^\d+[.)] |^\S+ \S+ \S/.test(statement) ? null : readStatement(statement, same);
    if (answer) return answer;
  }
  return null;
}

/** The first sentence or formula after a mark. */
function firstStatement(rest: string): string {
  const text = rest
    .replace(/^(?:[\s:："*`]|\\")+/, "")
    .replace(CALCULATOR_NOTE, "")
    .replace(/^(?:negative|minus) (?=\d)/i, "-")
    .replace(/<\/answer[\s\S]*|\\?"[\s\S]*/i, "");
  const blocks = findBlocks(text, "score");
  let lineEnd = text.indexOf("\n");
  for (const { start, end } of blocks)
    if (start <= lineEnd && lineEnd < end) lineEnd = text.indexOf("\n", end);
  const line = lineEnd < 0 ? text : text.slice(0, lineEnd);
  const sentence = line.slice(0, splitSentences(line, blocks)[0]?.end).trim();
  // Outside a formula, "18!" is far more often joy than a factorial.
  return sentence.replace(REASON, "").replace(/^_{1,2}(?=[^_])|[*_]{0,2}[.!。]?$/g, "");
}

function readStatement(statement: string, same: SameAnswer): string | null {
  if (REMARK.test(statement) || statement.includes("\\boxed")) return null;
  const choices = CHOICES.exec(statement)?.[1];
  if (choices) return choices;
  if (isMeasurement(statement)) return statement;

  const found = findExpressions(statement);
  const [first] = found;
  if (!first) {
    const words = statement.replace(/[*`]/g, "");
    return /^[-(]?\p{L}[^_:]*$/u.test(words) && words.split(" ").length <= 5 ? words : null;
  }
  const lead = statement.slice(0, first.start).trim();
  if (/^(?:about|approximately|therefore|thus|then|indeed|[ ,*])*$/.test(lead))
    return leadingList(statement, found, same);
  const bold = found.find(({ start }) => statement.endsWith("**", start));
  return resultOf((bold ?? found.at(-1) ?? first).text);
}

/** The first expression, with any that commas, "and" or "or" join to it. */
function leadingList(statement: string, found: readonly Found[], same: SameAnswer): string {
  const items: string[] = [];
  let end = 0;
  for (const item of found) {
    const between = statement.slice(end, item.start).trim();
    if (items.length > 0 && !/^(?:,|,? ?and|,? ?or)$/.test(between)) {
      const equation = found.findLast(({ text }) => text.includes("="));
      // Words inside a calculation cut it up: "3 boxes * 4 pens = 12 pens".
      return equation && /^[-+*×x/=] /.test(item.text) ? resultOf(equation.text) : items.join(", ");
    }
    const result = resultOf(item.text);
    if (!same(items.at(-1) ?? "", result)) items.push(result);
    end = item.end;
  }
  return items.join(", ");
}
