import { createHash } from "node:crypto";
import type { ScoreRequest } from "../../scorer.js";

/** The start of a tag, or of a chat template's marker such as `<|im_end|>` or `[INST]`, but not `x < 3`. */
const MARKUP =
  /<(?=[|｜]|\s{0,8}\/|\s{0,8}(?:step|problem)|[a-z][\w-]{0,40}>)|\[(?=\/?(?:INST|SYSTEM_PROMPT)\])/gi;

export const WRONG_STEP =
  "A step is wrong if it holds a false calculation, a false fact, a misreading of the problem or a conclusion that does not follow.";

export function taggedSolution({ problem, steps }: ScoreRequest): string[] {
  return [tagged("problem", problem), ...steps.map((step, index) => tagged(`step_${index + 1}`, step))];
}

/** A word that the text does not hold, so that a judge who quotes the text cannot be quoting a verdict. */
export function verdictTag(text: string): string {
  if (!/verdict/i.test(text)) return "verdict";
  return `verdict_${createHash("sha256").update(text).digest("hex").slice(0, 12)}`;
}

export function tagged(name: string, text: string): string {
  return `<${name}>\n${inert(text)}\n</${name}>`;
}

/** Someone else's text, in which nothing opens a tag or a turn. */
export function inert(text: string): string {
  return text.replace(MARKUP, (mark) => (mark === "<" ? "&lt;" : "&#91;"));
}
