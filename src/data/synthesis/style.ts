import { Random } from "../../core/random.js";
import { splitSentences } from "../../math/steps/sentences.js";
import type { LabelledSolution } from "../labelled.js";
import type { Draft } from "./draft.js";
import { NOTATIONS } from "./notation.js";

const OPENINGS = [
  "Let's work through this step by step.",
  "To solve this problem, we will break it into smaller parts.",
  "We need to answer the following. QUESTION",
  "The problem asks: QUESTION Let's go through it in order.",
  "To find the answer, we start from the information that is given.",
  "Let's begin by understanding the problem. QUESTION",
];
const CLOSINGS = [
  "Therefore, the answer is $\\boxed{ANSWER}$.",
  "The final answer is $\\boxed{ANSWER}$.",
  "So the result is $ANSWER$.",
  "Thus, the value that we were asked for is:\n$$\\boxed{ANSWER}$$",
  "Hence, the answer is **$ANSWER$**.",
  "Answer: $ANSWER$",
];
const LEADS: readonly ((index: number) => string)[] = [
  () => "",
  () => "",
  (index) => `${["First", "Next", "Then", "Now", "After that"][index === 0 ? 0 : 1 + ((index - 1) % 4)]}, `,
  (index) => `${["First", "Second", "Third", "Fourth", "Fifth"][index] ?? "Next"}, `,
  (index) => `Step ${index + 1}: `,
];
/** Words that only join a line to the one before, and read badly after a lead. */
const CONNECTIVE = /^(?:So|And|Then|Now|First|Next|Thus|Right|OK|Okay|Yes|Exactly)\b[,.]? +/;

/**
 * Writes a draft as an LLM might, in paragraphs of up to `linesPerStep` lines, and labels its steps up to the
 * first wrong one. The style follows from `seed` alone, so it says nothing about the labels, and two drafts
 * that start alike share their first steps.
 */
export function render(draft: Draft, linesPerStep: number, seed: number): LabelledSolution {
  const random = new Random(seed);
  const notation = random.pick(NOTATIONS);
  const lead = random.pick(LEADS);
  const separator = random.pick([" ", " ", "\n", "\n- "]);
  const opening = random.chance(0.6)
    ? random.pick(OPENINGS).replace("QUESTION", () => questionOf(draft))
    : "";
  const closing = random.pick(CLOSINGS).replace("ANSWER", () => draft.answer ?? "");
  const [joinsOpening, joinsClosing] = [random.chance(0.6), random.chance(0.3)];
  const longest = random.int(1, linesPerStep);

  const steps: { text: string; correct: boolean }[] = [];
  const add = (text: string, correct: boolean, joins: boolean): void => {
    const before = joins ? steps.pop() : undefined;
    steps.push(
      before ? { text: `${before.text} ${text}`, correct: before.correct && correct } : { text, correct },
    );
  };
  if (opening) add(opening, true, false);
  for (let start = 0, index = 0; start < draft.lines.length; index++) {
    const end = Math.min(draft.lines.length, start + random.int(1, longest));
    const text = led(lead(index), draft.lines.slice(start, end).map(notation).join(separator));
    add(text, draft.wrongAt === null || end <= draft.wrongAt, index === 0 && joinsOpening);
    start = end;
  }
  if (draft.answer !== null) add(notation(closing), draft.wrongAt === null, joinsClosing);

  const firstWrong = steps.findIndex(({ correct }) => !correct);
  return {
    problem: draft.problem,
    steps: steps.map(({ text }) => text),
    labels: steps.map(({ correct }, index) => (firstWrong >= 0 && index > firstWrong ? null : correct)),
  };
}

function questionOf({ problem }: Draft): string {
  const last = splitSentences(problem).at(-1);
  return problem.slice(last?.start).slice(0, 300);
}

function led(lead: string, text: string): string {
  if (!lead.endsWith(", ")) return lead + text;
  return (
    lead +
    text
      .replace(CONNECTIVE, "")
      .replace(/^(?:The|We|If|Since|Let|There|This|That|It|He|She|They)\b/, (word) => word.toLowerCase())
  );
}
