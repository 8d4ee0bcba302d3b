import { limits } from "../../core/limits.js";
import { plainSpacing } from "../steps/lines.js";
import { splitSteps } from "../steps/split.js";
import { findLastBox } from "./boxed.js";
import { answerComparer } from "./compare.js";
import { CALCULATOR_NOTE, findExpressions, hasUnknown, resultOf } from "./prose.js";
import { findStated } from "./stated.js";

export interface FinalAnswer {
  text: string;
  /** The writer said that this is the answer. Otherwise it is only the last expression. */
  marked: boolean;
}

/** What a chat template leaves in a text that was decoded with its special tokens. */
const SPECIAL_TOKEN = /<[|｜][\w▁]{1,40}[|｜]>|<\/s>|<eos>|<end_of_turn>/g;

/**
 * The last marked answer of a solution, else the last expression of its last step, else null. A caller that asks of
 * each step in turn passes one `same` for them all, which bounds their work together.
 */
export function extractAnswer(written: readonly string[], same = answerComparer()): FinalAnswer | null {
  const steps = written.map((step) => plainSpacing(step).replace(SPECIAL_TOKEN, ""));
  while (steps.at(-1)?.trim() === "") steps.pop();
  const lastBoxed = steps.findLastIndex((step) => findLastBox(step, same) !== null);
  for (let index = steps.length - 1; index >= 0; index--) {
    const step = (steps[index] ?? "").trimEnd();
    const box = index === lastBoxed ? findLastBox(step, same) : null;
    const stated = findStated(step.slice(box?.end), steps[index + 1] ?? "", same);
    // Words after a box, as in "the answer is positive", are about the answer.
    const isRemark = lastBoxed >= 0 && /^[a-z ]{2,}$/i.test(stated ?? "");
    const text = (isRemark ? null : stated) ?? box?.text;
    if (text) return { text, marked: true };
  }
  const text = lastExpression(steps.at(-1) ?? "");
  return text ? { text, marked: false } : null;
}

/** A known answer, whether it is given bare, marked, or at the end of a whole solution. */
export function readReference(text: string): string {
  const steps = splitSteps(text).map((step) => step.text);
  const answer = extractAnswer(steps);
  const isProse = steps.length > 1 || /(?<![\\{\w])[a-z]{2,20} (?:is|are|was|has|equals) /i.test(text);
  return answer && (answer.marked || isProse) ? answer.text : text.trim();
}

function lastExpression(step: string): string | null {
  const tail = step
    .slice(-limits.referenceLength)
    .replace(CALCULATOR_NOTE, "")
    .replace(/\\boxed\{[^{}]*\}/g, "");
  const found = findExpressions(tail);
  // In "so 5 is the value of $x$", the name is not the answer.
  const last = found.findLast(({ text }) => !/^\\?[a-zA-Z]+$/.test(text) || text === "\\pi") ?? found.at(-1);
  // "No idea" and "No solution was found" are not the answer "no".
  if (!last) return /^[A-J](?=\.?$)|^(?:yes|no|true|false)(?! ?[a-z])/i.exec(tail)?.[0] ?? null;
  // Working that ends in "a + b = 7" has found 7.
  const result = resultOf(last.text);
  const value = /^[^=,]+=([^=]+)$/.exec(result)?.[1]?.trim();
  return value && !hasUnknown(value) ? resultOf(value) : result;
}
