import { type Block, findBlocks, type Span, type Think } from "./blocks.js";
import { isRule, type Marker, readMarker } from "./markers.js";

/** A line that is not blank. A formula or code block is all on one line, whatever breaks it holds. */
export interface Line extends Span {
  /** From `start` to `end`: the line less its marker and outer spaces. Empty for a marker alone. */
  content: string;
  marker: Marker;
  indent: number;
  /** What parts it from the line before. Nothing joins across a `wall`: a rule, or reasoning. */
  gap: "newline" | "blank" | "wall";
  blocks: Block[];
}

/** Yields the lines of a text in order, without rules and hidden blocks. */
export function* readLines(written: string, think: Think): Generator<Line> {
  const text = plainSpacing(written);
  let gap: Line["gap"] = "wall";
  for (const { start, end, blocks, walled } of cutAtBreaks(text, think)) {
    const raw = text.slice(start, end).trimEnd();
    const trimmed = raw.trimStart();
    if (trimmed === "") {
      if (gap === "newline") gap = "blank";
    } else if (isRule(trimmed)) {
      gap = "wall";
    } else {
      const marker = readMarker(trimmed);
      const content = trimmed.slice(marker.length);
      const lineEnd = start + raw.length;
      const indent = raw.replace(/^\uFEFF/, "").length - trimmed.length;
      yield { start: lineEnd - content.length, end: lineEnd, content, marker, indent, gap, blocks };
      gap = "newline";
    }
    if (walled) gap = "wall";
  }
}

/** The text with a lone CR as LF, and no-break spaces as spaces. Every index stays where it was. */
export function plainSpacing(text: string): string {
  return text.replace(/\r(?!\n|ight(?:arrow)?\b)/g, "\n").replace(/[\u00A0\u2009\u202F]/g, " ");
}

/** A lead-in promises something that is still to come: "The total is:". */
export function isLeadIn(line: Line): boolean {
  return /[:：][*_]{0,2}$/.test(line.content.slice(-3));
}

function* cutAtBreaks(text: string, think: Think): Generator<Span & { blocks: Block[]; walled: boolean }> {
  const all = findBlocks(text, think);
  let start = 0;
  let blocks: Block[] = [];
  let next = 0;
  for (let at = 0; at <= text.length; ) {
    const block = all[next];
    if (block?.start === at) {
      next++;
      at = block.end;
      if (block.kind !== "hidden") {
        blocks.push(block);
        continue;
      }
      yield { start, end: block.start, blocks, walled: true };
    } else if (at === text.length || text[at] === "\n") {
      yield { start, end: at++, blocks, walled: false };
    } else {
      at++;
      continue;
    }
    start = at;
    blocks = [];
  }
}
