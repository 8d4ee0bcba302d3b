import { isLeadIn, readLines } from "./lines.js";

const BLANK_LINE = /\n[ \t]*\r?\n/;

/**
 * The UTF-16 index just past the first blank line after `from` that ends a step, or null if the text so far
 * has none. A blank line ends nothing inside reasoning, a formula or code, or after a heading or a lead-in.
 */
export function findStepEnd(text: string, from: number): number | null {
  // Most calls on a stream stop here, without reading the text before `from`.
  if (!BLANK_LINE.test(text.slice(from))) return null;

  for (const line of readLines(text, "skip")) {
    if (line.end <= from || line.marker.heading || isLeadIn(line) || line.blocks.at(-1)?.open) continue;
    const separator = /[ \t]*\r?\n(?:[-*_]{3,}\r?\n)?[ \t]*\r?\n/y;
    separator.lastIndex = line.end;
    if (separator.test(text)) return separator.lastIndex;
  }
  return null;
}
