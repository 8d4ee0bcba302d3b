import { limits } from "../../core/limits.js";
import { plainSpacing } from "../steps/lines.js";
import { splitSteps } from "../steps/split.js";
import { endsInOpenBox, findLastBox } from "./boxed.js";
import { answerComparer, type SameAnswer } from "./compare.js";
import { ownSteps, withoutClosing } from "./ending.js";
import { readCode } from "./literal.js";
import { unstyled } from "./normalise.js";
import { findParts, MOST_PARTS } from "./parts.js";
import { findExpressions } from "./prose.js";
import { findStated } from "./stated.js";
import { findUnmarked } from "./unmarked.js";

export interface FinalAnswer {
  text: string;
  /** The writer said that this is the answer. Otherwise it is only the last expression. */
  marked: boolean;
}

const TAGGED =
  /(?:<answer>|\[answer\])((?:(?!<answer>|\[answer\])[\s\S]){0,20000}?)(?:<\/answer>|\[\/answer\])/gi;
const ASSERTION = /^assert \w+\(.*\) ?== ?/;
/** Words that lead up to a result. */
const LEAD_IN = /\p{L}{2} \p{Ll}{2}/u;
/** A sentence that says what something is or has, and whose only mathematics is that one number. */
const TELLS_A_NUMBER =
  /^\p{Lu}[\p{L}'’, ]* (?:is|are|was|were|has|have|had|will be|a total of) ((?:\\?\$)?-?\d(?:[\d,.]*\d)?(?:\\?%)?(?: [\p{L} ]+)?)\.?$/u;
/** With one of these, the number is denied, or is a condition of the answer. */
const QUALIFIER = /\b(?:no|not|cannot|none|never|except|unless|all|any|if|when|where|whose)\b|n['’]t\b/i;

/**
 * The last marked answer of a solution, else the last expression of its last step, else null. A caller that asks of
 * each step in turn passes one `same` for them all, which bounds their work together.
 */
export function extractAnswer(written: readonly string[], same = answerComparer()): FinalAnswer | null {
  // Tags may hold several lines, and so several steps.
  const whole = written
    .map(plainSpacing)
    .join("\0")
    .replace(TAGGED, (tagged) => tagged.replaceAll("\0", "\n"));
  const steps = ownSteps(whole.split("\0"), (first) => lastMarked(first, same) !== null);
  while (steps.at(-1)?.trim() === "") steps.pop();
  // The writer was about to give another answer.
  if (endsInOpenBox(steps.at(-1) ?? "")) return null;

  const marked = markedParts(steps, same) ?? lastMarked(steps, same);
  if (marked) return { text: quotedEarlier(steps, marked) ?? marked, marked: true };
  const text = findUnmarked(withoutClosing(steps)) ?? findUnmarked(steps);
  return text ? { text, marked: false } : null;
}

/** A known answer, whether it is given bare, marked, or at the end of a whole solution. */
export function readReference(text: string): string {
  if (readCode(text).literal) return text.trim();
  const steps = splitSteps(text).map((step) => step.text);
  const answer = extractAnswer(steps);
  const isProse = steps.length > 1 || /(?<![\\{\w])[a-z]{2,20} (?:is|are|was|has|equals) /i.test(text);
  const isGrid = steps.length > 1 && /^[-\d\s]+$/.test(text);
  return answer && (answer.marked || (isProse && !isGrid)) ? answer.text : text.trim();
}

function lastMarked(steps: readonly string[], same: SameAnswer): string | null {
  const lastEnclosed = steps.findLastIndex((step) => findEnclosed(step, same) !== null);
  for (let index = steps.length - 1; index >= 0; index--) {
    const step = (steps[index] ?? "").trimEnd();
    const enclosed = index === lastEnclosed ? findEnclosed(step, same) : null;
    const stated = findStated(
      step.slice(enclosed?.end),
      steps.slice(index + 1, index + 1 + MOST_PARTS).join("\n"),
      same,
    );
    // Words after a box, as in "the answer is positive", are about the answer.
    const isRemark = lastEnclosed >= 0 && /^[a-z ,'-]{2,}$/i.test(stated ?? "");
    const text = (isRemark ? null : stated) ?? enclosed?.text;
    if (text) return text;
  }
  return null;
}

/** A string may be given bare, and its spaces, stops and digits misread. The work shows what it is, in quotes. */
function quotedEarlier(steps: readonly string[], read: string): string | undefined {
  const [labelled = "", given = ""] = /(?:^|\n)\**(?:final )?answer:\**(.*)$/i.exec(steps.at(-1) ?? "") ?? [];
  const line = given.replace(/\*\*$/, "").trim();
  if (!line) return undefined;
  const work = steps.join("\n").slice(0, -labelled.length);
  const { literal } = readCode(line);
  // Double quotes round a number are dropped, unless the work has that string too.
  if (literal)
    return literal.content === read ? [`'${read}'`, line].find((each) => work.includes(each)) : undefined;
  const quoted = work.match(/(?<!\w)'[^'\n]{1,400}'/g)?.findLast((each) => each.slice(1, -1).trim() === line);
  return quoted === `'${read}'` ? undefined : quoted;
}

/** What the last box or pair of tags holds. That may be any text, but a sentence is read for its result. */
function findEnclosed(step: string, same: SameAnswer): { text: string; end: number } | null {
  const box = findLastBox(step, same);
  const tagged = [...step.matchAll(TAGGED)].findLast(([, content = ""]) => /[^\s.…]/.test(content));
  if (!tagged || (box && box.end > tagged.index))
    return box && { ...box, text: numberTold(box.text) ?? box.text };
  const [content, end] = [tagged[1]?.trim().replace(ASSERTION, "") ?? "", tagged.index + tagged[0].length];
  if (readCode(content).literal || content.length > limits.referenceLength) return { text: content, end };
  const found = findExpressions(content);
  const isFormula = found.length === 1 && found[0]?.end === content.length && /^[$\\]/.test(content);
  const isSentence =
    LEAD_IN.test(content.slice(0, found[0]?.start)) && (found.length === 1 || content.endsWith("."));
  const result = found.length > 0 && (isFormula || isSentence) ? findUnmarked([content]) : null;
  return { text: findStated(content, "", same) ?? result ?? content, end };
}

/** A small model may box all of "Tom has 5 apples", which must vote with 5. The words after it may be its unit. */
function numberTold(boxed: string): string | undefined {
  const sentence = unstyled(boxed).replace(/ +/g, " ").trim();
  return QUALIFIER.test(sentence) ? undefined : TELLS_A_NUMBER.exec(sentence)?.[1];
}

/** One answer for each of the parts (a), (b) and so on, unless the last part goes on to sum them up. */
function markedParts(steps: readonly string[], same: SameAnswer): string | null {
  const parts = findParts(steps.join("\n"));
  if (parts.length < 2 || (parts.at(-1)?.text.split("\\boxed").length ?? 0) > 2) return null;
  const answers = parts.map(({ text }) => lastMarked([text], same));
  return answers.every(Boolean) ? parts.map(({ label }, at) => `${label} ${answers[at]}`).join(", ") : null;
}
