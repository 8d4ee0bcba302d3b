import { type Lexeme, lex } from "../reading/lexemes.js";

/** A word, a mark or a term, which is a run of maths with no relation in it. */
export interface Token {
  isTerm: boolean;
  source: string;
  start: number;
  end: number;
}

/** A text in a form that patterns can match: `since #1 = #3 is not prime , ...`. */
export interface Outline {
  /** Each token and then a space. A term is `#` and its index, and a line ends with `¶`. */
  shape: string;
  text: string;
  tokens: Token[];
  /** The index of the token that starts at each offset of the shape. */
  indexAt: Map<number, number>;
}

const numberWords =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen".split(
    " ",
  );
const spokenSigns = new Map([
  ...["\\pmod", "\\bmod", "\\mod", "modulo"].map((sign) => [sign, "mod"] as const),
  ["\\mid", "divides"],
  ["\\nmid", "does not divide"],
  ["\\not", "not"],
  ["isn't", "is not"],
  ["aren't", "are not"],
  ["doesn't", "does not"],
  ["don't", "do not"],
  ["equals", "is"],
  ["is equal to", "is"],
]);
const mathsKinds = new Set(["number", "symbol", "operator", "open", "close", "comma"]);
const listed = /^(?![1-9]\d{0,2}(?:,\d{3})+$)[1-9]\d*(?:, ?(?:0|[1-9]\d*))+$/;

export function outlineOf(text: string): Outline {
  const tokens = tokensOf(freeRemarks(lex(text).flatMap(spoken)));
  const indexAt = new Map<number, number>();
  let shape = "";
  for (const [index, { isTerm, source }] of tokens.entries()) {
    indexAt.set(shape.length, index);
    shape += isTerm ? `#${index} ` : `${source} `;
  }
  return { shape, text, tokens, indexAt };
}

/** The lexeme as it would be read aloud, with `written` cut down to the lexeme's own characters. */
function spoken(original: Lexeme, index: number, all: readonly Lexeme[]): Lexeme[] {
  const lexeme = { ...original, written: original.written.replace(/^(?:\s|\\?\$|\\boxed)+(?=.)/, "") };
  const { kind, source, written, start } = lexeme;
  if (kind === "aside") return [];
  if (kind === "number" && listed.test(source)) {
    return [...source.matchAll(/\d+|,/g)].map(({ 0: part, index }) => ({
      ...lexeme,
      kind: part === "," ? "comma" : "number",
      source: part,
      written: part,
      start: start + index,
    }));
  }
  const lower = written.toLowerCase().replace("’", "'");
  const sign = spokenSigns.get(lower);
  if (sign) return [{ ...lexeme, kind: "word", source: sign }];
  const isArticle = source === "a" && all[index - 1]?.kind === "word" && all[index + 1]?.kind === "number";
  const isNamed = /^(?:gcd|gcf|hcf|lcm)$/i.test(source) && /^(?:of|\))$/.test(all[index + 1]?.source ?? "");
  if (isArticle || isNamed) return [{ ...lexeme, kind: "word", source: lower }];
  if (kind !== "word" && !/^[a-z]{2}/.test(source === "pi" || kind === "symbol" ? "" : lower))
    return [lexeme];

  const [first = "", ...rest] = lower.split("-");
  const count = numberWords.indexOf(first);
  // In "three are prime", the word counts numbers and is not one of them.
  const isCount = rest.length > 0 || /^(?:are|has|last|first|exactly)$/.test(all[index - 1]?.source ?? "");
  if (count < 0 || !isCount) return [{ ...lexeme, kind: "word", source: lower }];
  const number: Lexeme = { ...lexeme, kind: "number", source: String(count) };
  return rest.length > 0 ? [number, { ...lexeme, kind: "word", source: rest.join(" ") }] : [number];
}

/** Brackets around words or a relation become marks, as do commas outside the other brackets. */
function freeRemarks(lexemes: readonly Lexeme[]): Lexeme[] {
  const result = lexemes.map((lexeme): Lexeme => {
    return ["open", "close", "comma"].includes(lexeme.kind) ? { ...lexeme, kind: "stop" } : lexeme;
  });
  const opens: { index: number; commas: number[] }[] = [];
  let lastProse = -1;
  for (const [index, { kind, source }] of lexemes.entries()) {
    if (kind === "open") opens.push({ index, commas: [] });
    else if (kind === "comma") opens.at(-1)?.commas.push(index);
    else if (kind === "word" || kind === "relation" || kind === "stop") lastProse = index;
    const open = kind === "close" ? opens.pop() : undefined;
    if (!open) continue;

    const inside = lexemes.slice(open.index + 1, open.index + 3).find((part) => part.kind !== "edge");
    const isSilent = source === "\\}" || inside?.source === "mod";
    const parts = isSilent
      ? [open.index, index]
      : lastProse < open.index
        ? [open.index, ...open.commas, index]
        : [];
    for (const at of parts) {
      const part = lexemes[at];
      if (part) result[at] = isSilent ? { ...part, kind: "edge" } : part;
    }
  }
  return result;
}

function tokensOf(lexemes: readonly Lexeme[]): Token[] {
  const tokens: Token[] = [];
  let previous: Lexeme | undefined;
  let gap: "edge" | "line" | null = null;

  for (const [index, lexeme] of lexemes.entries()) {
    const { kind, source, start, spaced } = lexeme;
    const next = lexemes[index + 1];
    if (kind === "edge" || kind === "line" || kind === "column") {
      gap = kind === "line" ? "line" : (gap ?? "edge");
      continue;
    }
    // The hyphen of `3-digit` or `base-3`.
    const joinsWord = (next?.kind === "word" && !next.spaced) || previous?.source === "base";
    if (source === "-" && !spaced && joinsWord) continue;

    const isTerm = mathsKinds.has(kind);
    const last = tokens.at(-1);
    const end = start + lexeme.written.length;
    const runsOn = [previous?.kind, kind].some((part) => part === "relation" || part === "operator");
    const leadsIn = /^(?:is|are|:)$/.test(previous?.source ?? "") && next?.source !== ".";
    const breaks =
      gap === "line"
        ? !leadsIn
        : gap === "edge" && last?.isTerm && (isTerm || /^[A-Z][a-z]/.test(lexeme.written));
    if (breaks && !runsOn) tokens.push({ isTerm: false, source: "¶", start, end: start });

    const isSpelt = kind === "number" && /^[a-z]/i.test(lexeme.written);
    if (isTerm && !isSpelt && last?.isTerm && last === tokens.at(-1)) {
      last.source += spaced || gap || /^\\[a-z]+$/i.test(previous?.source ?? "") ? ` ${source}` : source;
      last.end = end;
    } else tokens.push({ isTerm, source: kind === "bullet" ? "•" : source, start, end });
    [previous, gap] = [lexeme, null];
  }
  return tokens;
}
