import { readLayout } from "./layout.js";
import { type Lexeme, lex } from "./lexemes.js";
import type { LexemeKind } from "./signs.js";

const maxBracketDepth = 32;

const is = (lexeme: Lexeme | undefined, ...kinds: LexemeKind[]): boolean =>
  lexeme !== undefined && kinds.includes(lexeme.kind);

/** The stretches of a text within which a relation can hold. A bracketed remark is a clause of its own. */
export function clausesOf(text: string): Lexeme[][] {
  const lexemes = lex(text);
  // A calculator note, `<<48/2=24>>`, interrupts the sentence around it.
  const notes = lexemes
    .filter((lexeme) => lexeme.kind === "aside")
    .map((note) => lex(note.source, note.start));
  const body = joinLines(readLayout(lexemes.filter((lexeme) => lexeme.kind !== "aside")));
  return [...liftAsides(body), ...notes]
    .flatMap((part) => splitAt(part, "stop", "comma").pieces)
    .map(readOperatorWords);
}

export function splitAt(
  lexemes: readonly Lexeme[],
  ...kinds: LexemeKind[]
): { pieces: Lexeme[][]; separators: Lexeme[] } {
  const pieces: Lexeme[][] = [[]];
  const separators: Lexeme[] = [];
  for (const lexeme of lexemes) {
    if (is(lexeme, ...kinds)) {
      separators.push(lexeme);
      pieces.push([]);
    } else pieces.at(-1)?.push(lexeme);
  }
  return { pieces, separators };
}

/** Drops line breaks, columns and delimiters where the maths plainly runs on across them. */
function joinLines(lexemes: readonly Lexeme[]): Lexeme[] {
  const joined: Lexeme[] = [];
  let gap: Lexeme[] = [];
  for (const lexeme of lexemes) {
    if (is(lexeme, "edge", "line", "column")) {
      gap.push(lexeme);
      continue;
    }
    const [first] = gap;
    const [newLine, newColumn] = [
      gap.some((part) => is(part, "line")),
      gap.some((part) => is(part, "column")),
    ];
    const newFormula = gap.filter((part) => /\\[[\]]|\$\$/.test(part.source)).length > 1;
    const startsNegative = lexeme.source === "-" && (newLine || newFormula) && !newColumn;
    const runsOn =
      is(joined.at(-1), "relation", "operator") || (is(lexeme, "relation", "operator") && !startsNegative);
    if (first && !runsOn)
      joined.push({ ...first, kind: newLine || newColumn || newFormula ? "stop" : "edge" });
    joined.push(
      first && !lexeme.spaced ? { ...lexeme, spaced: true, written: ` ${lexeme.written}` } : lexeme,
    );
    gap = [];
  }
  return joined;
}

/** The text with each bracketed remark folded into one lexeme, then the contents of those remarks. */
function liftAsides(lexemes: readonly Lexeme[]): Lexeme[][] {
  const main: Lexeme[] = [];
  const asides: Lexeme[][] = [];
  let opens: number[] = [];
  for (const lexeme of lexemes) {
    if (is(lexeme, "stop") || opens.length > maxBracketDepth) opens = [];
    if (is(lexeme, "open")) opens.push(main.length);
    main.push(lexeme);
    if (!is(lexeme, "close")) continue;

    const from = opens.pop();
    const [open, ...inner] = from === undefined ? [] : main.splice(from);
    // A lone `)` ends a label, as in `1) 3 + 4`.
    if (!open) main[main.length - 1] = { ...lexeme, kind: lexeme.source === ")" ? "stop" : "symbol" };
    else if (isRemark(open, inner, main.at(-1))) {
      asides.push(inner.slice(0, -1));
      const source = inner.map((part) => part.source).join(" ");
      const written = [open, ...inner].map((part) => part.written).join("");
      main.push({
        ...open,
        kind: open.source === "(" && open.spaced ? "aside" : "symbol",
        source: `(${source}`,
        written,
      });
    } else {
      main.push(open);
      for (const part of inner) main.push(is(part, "comma") ? { ...part, kind: "operator" } : part);
    }
  }
  return [main, ...asides];
}

function isRemark(open: Lexeme, inner: readonly Lexeme[], before: Lexeme | undefined): boolean {
  if (inner.some((part) => is(part, "relation"))) return true;
  if (open.source !== "(" || !inner.some((part) => is(part, "word"))) return false;
  return is(inner[0], "word") || (open.spaced && is(before, "number", "word", "close", "symbol", "edge"));
}

/** `x`, `times` and `of` multiply only between quantities: `3 x 4`, `20% of 5`. */
function readOperatorWords(clause: readonly Lexeme[]): Lexeme[] {
  return clause.map((lexeme, index) => {
    const [before, after] = [clause[index - 1], clause[index + 1]];
    const follows = is(before, "number", "close") || before?.source === "%";
    const precedes = is(after, "number") || (is(after, "open") && after?.spaced && lexeme.spaced);
    const multiplies = /^(?:x|X|times)$/.test(lexeme.source)
      ? follows || (is(before, "word", "aside") && lexeme.spaced && after?.spaced)
      : lexeme.source === "of" && (before?.source === "%" || (follows && clause[index - 2]?.source === "/"));
    return multiplies && precedes ? { ...lexeme, kind: "operator", source: "*" } : lexeme;
  });
}
