import { isLeadIn, type Line } from "./lines.js";

/** In characters, about 150 tokens. Past this a step is cut at its next sentence or list item. */
export const LONG_STEP = 500;

/** The step being built. */
export interface Draft {
  start: number;
  end: number;
  first: Line;
  last: Line;
  /** The kind of list that a lead-in or heading has brought into the step. */
  list?: Line["marker"]["kind"];
}

const ANSWER_LINE =
  /^[*_]{0,2}(?:A:|(?:final )?answer\b|(?:(?:so|thus|therefore|hence),? )?the (?:final )?answer\b)/i;
/** What follows such a lead-in is the solution itself, a step to each item. */
const ANNOUNCES_STEPS =
  /\bsteps?\b|\bbreak\b.{0,30}\bdown\b|\bsolution\b|\bsolve (?:it|th(?:is|e) problem)\b/i;
const DISPLAY = /^(?:\\\[|\$\$|\\begin|```|~~~)/;
const SENTENCE_END = /[.!?。](?:\s{0,4}(?:\$\$?|\\[\])]|["”')]|\*\*))?$/;
/** A line this long with no full stop was wrapped by an editor. */
const WRAPPED_LINE = 60;

/**
 * Whether `line` belongs to the step before it. This looks only backwards and at how the line starts, which
 * is what keeps earlier steps fixed as a text grows.
 */
export function continuesStep(step: Draft, line: Line): boolean {
  const { first, last } = step;
  const { kind } = line.marker;
  if (line.gap === "wall" || kind === "step") return false;
  if (kind === "title") return isLeadIn(last) && !line.marker.length;
  if (kind === "number" || kind === "bullet") return continuesList(step, line);
  if (last.marker.heading || isLeadIn(last)) return true;
  if (ANSWER_LINE.test(line.content)) return false;
  if (continuesSentence(last, line)) return true;

  if (step.end - step.start > LONG_STEP || first.marker.kind === "none") return false;
  // As in Markdown, an item holds what is indented under it, and the rest of its paragraph.
  return line.indent > first.indent || (line.gap === "newline" && first.marker.kind !== "bullet");
}

function continuesList({ first, last, list, start, end }: Draft, line: Line): boolean {
  const { kind, heading } = line.marker;
  if (heading) return false;
  const nested = first.marker.kind !== "none" && (line.indent > first.indent || kind !== first.marker.kind);
  if (last.marker.heading) return nested;
  if (isLeadIn(last)) {
    return first.marker.kind === "none" ? !ANNOUNCES_STEPS.test(last.content.slice(-80)) : nested;
  }
  if (end - start > LONG_STEP) return false;
  if (first.marker.kind !== "none" && line.indent > first.indent) return true;
  if (line.gap === "blank") return false;
  return kind === list || (kind === "bullet" && nested);
}

function continuesSentence(last: Line, line: Line): boolean {
  const tail = last.content.slice(-12);
  const finished = SENTENCE_END.test(tail);
  const afterDisplay = /(?:\\\]|\$\$|\\end\{\w+\*?\})$/.test(tail);
  if (DISPLAY.test(line.content)) return line.gap === "newline" || !(finished || afterDisplay);
  if (/^(?:=|\\approx|≈)/.test(line.content)) return true;
  if (finished) return false;

  const lowerCase = /^\p{Ll}{2,20}\b(?! ?[=(])/u.test(line.content);
  if (line.gap === "blank") return afterDisplay && lowerCase;
  if (/(?:[,=+×(]|\b(?:is|are|of|the|and|to|get|have|gives|that|so))$/.test(tail)) return true;
  return lowerCase && (afterDisplay || last.content.length >= WRAPPED_LINE);
}
