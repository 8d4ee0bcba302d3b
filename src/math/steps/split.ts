import type { Span, Think } from "./blocks.js";
import { continuesStep, type Draft, LONG_STEP } from "./joins.js";
import { type Line, readLines } from "./lines.js";
import { readMarker } from "./markers.js";
import { sentencesOf } from "./sentences.js";

export interface Step {
  /** The solution from `start` to `end`, with each line break as LF. */
  text: string;
  /** In Unicode code points of the solution as sent. */
  start: number;
  end: number;
}

/**
 * Splits a solution into steps, leaving out labels, bullets, rules and (by default) reasoning blocks.
 *
 * If the solution ends in a blank line, appending to it can change only its last step. The one exception is
 * a lone `</think>`, which shows that everything before it was reasoning.
 */
export function splitSteps(solution: string, { think = "skip" }: { think?: Think } = {}): Step[] {
  const drafts: Draft[] = [];
  for (const line of readLines(solution, think)) addLine(drafts, line);

  const codePointsTo = codePointCounter(solution);
  return drafts.flatMap((draft) => {
    const { start, end } = withBoldBalanced(draft, solution);
    const slice = solution.slice(start, end).trimEnd();
    if (slice === "") return [];
    const text = slice.replace(/\r\n|\r(?!ight(?:arrow)?\b)/g, "\n");
    return [{ text, start: codePointsTo(start), end: codePointsTo(start + slice.length) }];
  });
}

/** A step is one stretch of the text, so a label whose bold type closes in the middle of it has to stay. */
function withBoldBalanced({ start, end, first, last }: Draft, solution: string): Span {
  const label = start === first.start ? first.marker.openBold : undefined;
  if (!label) return { start, end };
  if (first === last && first.marker.heading && solution.endsWith("**", end)) return { start, end: end - 2 };
  return {
    start: solution.slice(start, end).includes(label.slice(0, 2)) ? start - label.length : start,
    end,
  };
}

function addLine(drafts: Draft[], line: Line): void {
  let step = drafts.at(-1);
  if (step && continuesStep(step, line)) {
    // A label on a line of its own lies outside the step, as any other does.
    if (step.start === step.end) step.start = line.start;
    if (line.marker.kind !== "none") step.list ??= line.marker.kind;
    step.last = line;
  } else {
    step = { start: line.start, end: line.start, first: line, last: line };
    drafts.push(step);
  }

  // What follows a blank line, inside a formula, must not change how the text before it is cut.
  const [paragraph = ""] = line.content.split(/\n[ \t]*\r?\n/, 1);
  const long = paragraph.trimEnd().length > LONG_STEP;
  for (const [index, sentence] of sentencesOf(line).entries()) {
    if (index > 0) {
      const marker = readMarker(line.content.slice(sentence.start - line.start, sentence.end - line.start));
      const labelled = marker.kind === "step";
      if (labelled || long || step.end - step.start > 2 * LONG_STEP) {
        const start = sentence.start + (labelled && !marker.openBold ? marker.length : 0);
        step = { start, end: start, first: step.first, last: line };
        drafts.push(step);
      }
    }
    step.end = sentence.end;
  }
}

/** Turns rising UTF-16 indexes into code point indexes, in one pass over the text. */
function codePointCounter(text: string): (index: number) => number {
  let at = 0;
  let count = 0;
  return (index) => {
    for (; at < index; count++) at += (text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1;
    return count;
  };
}
