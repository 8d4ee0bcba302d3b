import { limits } from "../../core/limits.js";
import { findBlocks } from "../steps/blocks.js";
import { splitSentences } from "../steps/sentences.js";
import type { SameAnswer } from "./compare.js";
import { DAY, MONTH } from "./date.js";
import { partGloss, tellsNamesakesApart } from "./gloss.js";
import { leadingLiteral } from "./literal.js";
import { listedParts } from "./parts.js";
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
    String.raw`\banswer is(?= \([A-J]\))`,
    String.raw`(?<![a-zа-я])(?:(?:end)?antwort|antwoord|réponse|respuesta|resposta|risposta|odpowiedź|cevap|jawaban|đáp án|ответ|答え|정답|उत्तर|الإجابة)(?: finale?)?(?:\*\*)?(?: ?[:：]| (?:ist|lautet|est|es|é|è)(?= ))`,
    "<answer>|答案[是为：:]",
  ].join("|"),
  "gim",
);
/** Only the last marks of a step are tried, which bounds the work on a text made of marks. */
const MARKS_TRIED = 8;
/** "The answer is correct" and "the answer is not 5" name no answer. */
const REMARK =
  /^(?:not|an?(?= [a-z])|in|as|to|also|still|(?:in)?correct|right|wrong|reasonable|consistent|valid|unique|(?:the )?same|given|expected|between|(?:less|more|greater|smaller) than|at (?:least|most))\b|^(?:[Ll]et(?:'s| me| us) |[Tt]he$)/;
const REASON =
  /(?:(?:,? (?:because|since)|, (?:as|so|which|i\.e\.,?|that is,?|\S{1,20} (?:more|less|fewer))) |(?<=\d) ?— ?[a-z]).*/s;
const CHOICES =
  /^(?:options? |choices? )?(\(?[A-J]\)?(?:(?:,? and |, ?| & |)\(?[A-J]\)?){0,9})(?:(?<=\))|[.:*]|$)/;

const NUMBER = String.raw`-?\$?\d[\d.,/]{0,20}%?`;
const COUNT = `${NUMBER} (?:for each |per )?[a-z]{3,20}`;
/** Without their words, these would equal other answers. */
const PHRASE = new RegExp(
  `^(?:${[
    `(?:${COUNT}, ){0,6}${COUNT},? and ${COUNT}`,
    `${NUMBER} (?:to|remainder|out of) ${NUMBER}`,
    `${NUMBER} (?:[a-z/]{1,12} )?(?:(?:north|south)-?(?:east|west)?|east|west|(?:in|de)crease|profit|loss|(?:counter|anti)?-?clockwise|bce?|ad)`,
    `${MONTH} ${DAY}`,
  ].join("|")})$`,
  "i",
);

/** What may stand before a value in code, and after it if it is all of the answer. */
const BEFORE_CODE = /^[\s:：*]*(?:```\w*\n|`+)?(?:(?:assert )?\w+\(.*\) ?== ?)?/;
const AFTER_CODE = /^[`*]*(?:[.!}]?[ \t]*(?:$|\n)|[.,]? (?!and\b|or\b|U\b)\p{L}|, ?"\w+":)/u;
const MOST_WORDS = 5;

/** The last answer that a step states in words ("the answer is") or after a label ("Answer:", "####"). `later` is the text of the next steps. */
export function findStated(step: string, later: string, same: SameAnswer): string | null {
  const marks = [...step.matchAll(MARK)];
  for (const { 0: mark, index } of marks.slice(-MARKS_TRIED).reverse()) {
    const after = step.slice(index + mark.length, index + mark.length + limits.referenceLength);
    // Steps that the caller split may part "The answer is:" from the answer.
    const rest = /[^\s:*]/.test(after) ? after : later.slice(0, limits.referenceLength);
    const code = leadingCode(rest, mark);
    if (code) return code;
    const parts = `${after}\n${later.slice(0, limits.referenceLength)}`
      .trimEnd()
      .replace(/^[\s:*]+|\.$/g, "")
      .replace(/,?\n/g, ", ");
    if (listedParts(parts)?.every((part) => part.split(" ").length <= MOST_WORDS)) return parts;
    const statement = firstStatement(rest);
    if (mark === "####" && /^\d+[.)] |^\S+ \S+ \S/.test(statement)) continue;
    // Before more work, a long sentence tells how the answer is found.
    const answer = readStatement(statement, later === "" && /[:：>]$/.test(mark), same);
    if (answer) return answer;
  }
  return null;
}

/** A string, list or the like, as it is written. */
function leadingCode(rest: string, mark: string): string | null {
  const text = rest.replace(BEFORE_CODE, "");
  const literal = leadingLiteral(text);
  if (!literal || !/^[b"([{]/.test(literal.key) || !AFTER_CODE.test(text.slice(literal.length))) return null;
  // JSON puts quotes round any answer, and prose round a number, a letter or a sentence.
  const isQuoted =
    mark.includes('"') ||
    /^"(?:[-$\d.,/]+|[A-J])"/.test(text) ||
    (!mark.endsWith(":") && /^"[^"]*\."/.test(text));
  if (literal.content === undefined || !isQuoted) return text.slice(0, literal.length);
  return leadingCode(literal.content, ":");
}

/** The first sentence or formula after a mark. */
function firstStatement(rest: string): string {
  const text = rest
    .replace(/^(?:[\s:："*`…]|\\"|\.{3})+/, "")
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

function readStatement(said: string, mayBeLong: boolean, same: SameAnswer): string | null {
  if (REMARK.test(said) || said.includes("\\boxed")) return null;
  const choices = CHOICES.exec(said)?.[1] ?? /^(?:yes|no)(?=\**,)/i.exec(said)?.[0];
  if (choices) return choices;
  const { answer = said, gloss } = partGloss(said) ?? {};
  if (gloss && tellsNamesakesApart(answer, gloss)) return said;
  const statement = gloss ? answer.replace(/\*\*$/, "") : said;
  if (PHRASE.test(statement)) return statement;
  const measurement = measurementIn(statement);
  if (measurement) return measurement;

  const found = findExpressions(statement);
  const [first] = found;
  if (!first) {
    const words = statement.replace(/\*\*|`/g, "");
    const isShort = /^[-(]?\p{L}[^_:]*$/u.test(words) && words.split(" ").length <= MOST_WORDS;
    return isShort || (mayBeLong && /[^\s_.]/.test(words)) ? words : null;
  }
  const lead = statement.slice(0, first.start).trim();
  // A name or a code, such as `utf8`, or one whose number would end in the middle of a word.
  const isName = /^(?=.*[a-z]{2})(?!.*[\\$=*])[!-~]+$/i.test(statement);
  if (isName || (mayBeLong && /^[a-z]{2}/i.test(statement.slice(first.end - 1)))) return statement;
  if (/^(?:about|approximately|therefore|thus|then|indeed|[ ,*])*$/.test(lead))
    return leadingList(statement, found, same);
  const bold = found.find(({ start }) => statement.endsWith("**", start));
  return resultOf((bold ?? found.at(-1) ?? first).text);
}

/** A number and its unit, without a few words after them, as in "68 kJ released". */
function measurementIn(statement: string): string | undefined {
  const text = statement
    .replace(/^(?:about|approximately|≈|\w{1,3} [=≈]) \**| of [a-z ]+$/g, "")
    .replace(/^\$([^$]+)\$ /, "$1 ");
  const shorter = [1, 2, 3].map((words) => text.replace(new RegExp(`(?: [a-z]{1,20}){${words}}$`), ""));
  return [text, ...shorter.filter((each) => !/ (?:per|an?|in|each|the)$/.test(each))].find(isMeasurement);
}

/** The first expression, with any that commas, "and" or "or" join to it. */
function leadingList(statement: string, found: readonly Found[], same: SameAnswer): string {
  const items: string[] = [];
  let end = 0;
  for (const item of found) {
    const between = statement.slice(end, item.start).trim();
    const isJoined = /^(?:,|,? ?and|,? ?or)$/.test(between) || (between === ";" && /^\w+ ?=/.test(item.text));
    if (items.length > 0 && !isJoined) {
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
