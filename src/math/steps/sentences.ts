import type { Span } from "./blocks.js";
import { findInlineMath } from "./inline-math.js";
import type { Line } from "./lines.js";

// MATH and its imitators put the full stop inside the formula: "so $x = 2.$ Then".
const SENTENCE_END = /[.!?](?:\$\$?|\\[\])]|["”')]|\*\*)?\s+(?=[*"“(]{0,2}[\p{Lu}\d$\\])|[。！？]\s*(?=\S)/gu;
const ABBREVIATION =
  /(?:\b(?:Mrs?|Ms|Dr|Prof|St|Mt|vs|approx|Eqs?|Fig|No|Rs|cf|i\.e|e\.g|Step \d+)|\.\.|(?:^|: )\d+)$/;
const QUOTED = /`[^`\n]{1,400}`|\{[^{}\n]{1,400}\}/g;

/** Where a line's sentences are in the text that it was read from. */
export function sentencesOf({ content, blocks, start }: Line): Span[] {
  const moved = (span: Span, by: number): Span => ({ start: span.start + by, end: span.end + by });
  const within = blocks.map((block) => moved(block, -start));
  return splitSentences(content, within).map((sentence) => moved(sentence, start));
}

/** The sentences of a line. None ends inside one of `blocks`, an inline formula, inline code or braces. */
export function splitSentences(line: string, blocks: readonly Span[] = []): Span[] {
  const quoted = [...line.matchAll(QUOTED)].map(({ 0: text, index }) => ({
    start: index,
    end: index + text.length,
  }));
  const inside = new Uint8Array(line.length + 1);
  for (const { start, end } of [...blocks, ...findInlineMath(line), ...quoted])
    inside.fill(1, start + 1, end);

  const sentences: Span[] = [];
  let start = 0;
  for (const { 0: gap, index } of line.matchAll(SENTENCE_END)) {
    const end = index + gap.trimEnd().length;
    const before = line.slice(Math.max(start, index - 12), index);
    const factorial = gap.startsWith("!") && /(?:[\d)]|\b[a-z])$/.test(before);
    if (inside[end] || factorial || ABBREVIATION.test(before)) continue;
    sentences.push({ start, end });
    start = index + gap.length;
  }
  return [...sentences, { start, end: line.length }];
}
