import type Katex from "katex";
import { type Child, h } from "./dom.js";
import { findMaths, LONGEST_FORMULA, type Piece } from "./find-maths.js";

declare const katex: typeof Katex;

/** A longer text is shown as written, as is a formula past `LONGEST_FORMULA`. */
const LONGEST_TEXT = 20_000;
/** Definitions and column counts can make a short formula huge, and the rest write to the console. */
const UNSAFE =
  /\\(?:[gex]?def|(?:future)?let|(?:re)?newcommand|providecommand|(?:err)?message|show)(?![a-z])|\\begin\s*\{align(?:ed)?at\*?\}(?!\{\d\})/;

/** Prose with its formulas typeset. */
export function richText(text: string): Child {
  if (text.length > LONGEST_TEXT) return text;
  return findMaths(text).map((piece, index, pieces) => {
    if (piece.tex !== undefined) return typeset(piece);
    // A displayed formula has its own line already.
    const after = pieces[index - 1]?.display ? piece.source.trimStart() : piece.source;
    return (pieces[index + 1]?.display ? after.trimEnd() : after).replaceAll("\\$", "$");
  });
}

/** An answer or a claim, which may be LaTeX with no delimiters. */
export function expression(text: string): Child {
  const isBare = /[\\^]/.test(text) && !/(?<!\\)\$|\\[([]/.test(text);
  // TeX would run words together, and raise only the first sign of 2^10 or 2^(n + 1).
  const isPlain = /\^(?:\d\d|[(-])|(?<![\\a-z])[a-z]{2,20} /i.test(text.replace(/\\text\{[^{}]*\}/g, ""));
  return isBare && !isPlain ? typeset({ source: text, tex: text }) : richText(text.replaceAll(" - ", " − "));
}

function typeset({ source, tex = "", display = false }: Piece): Child {
  if (tex.length > LONGEST_FORMULA || UNSAFE.test(tex)) return source;
  const target = h("span");
  try {
    // To TeX a bare % starts a comment, which would hide the rest of a step.
    katex.render(tex.replace(/(?<!\\)%/g, "\\%"), target, {
      displayMode: display,
      trust: false,
      strict: "ignore",
      maxSize: 8,
      maxExpand: 500,
      // KaTeX draws these two with a `style` attribute, which the page's policy forbids.
      macros: { "\\pmb": "\\boldsymbol", "\\fcolorbox": "\\@secondoftwo{#1#2}{\\fbox{#3}}" },
    });
    return target;
  } catch {
    return source;
  }
}
