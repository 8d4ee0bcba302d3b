import type { Lexeme } from "./lexemes.js";

/** Reads again the signs whose meaning lies in how formulas are set out on the page. */
export const readLayout = (lexemes: readonly Lexeme[]): Lexeme[] =>
  maskStackedSigns(maskSplitNumbers(readSignsBetweenFormulas(lexemes)));

/** An operator that nothing parses, so that the side which holds it is not judged. */
const maskAt = (lexeme: Lexeme): Lexeme => ({ ...lexeme, kind: "operator", source: "?" });

const isDelimiter = (lexeme: Lexeme | undefined): boolean =>
  lexeme?.kind === "edge" && /^(?:\$\$?|\\[()[\]])$/.test(lexeme.source);

/** The dash of `- $x = 1$ - $x = 2$` is a bullet, and the letter of `3 x $\frac{1}{2}$` multiplies. */
function readSignsBetweenFormulas(lexemes: readonly Lexeme[]): Lexeme[] {
  // Delimiters cut the text into stretches, which are prose and formula by turns.
  let delimiters = 0;
  const stretches = lexemes.map((lexeme) => (isDelimiter(lexeme) ? ++delimiters : delimiters));
  const withRelation = new Set(stretches.filter((_, index) => lexemes[index]?.kind === "relation"));
  const withBullet = new Set<number>();

  return lexemes.map((lexeme, index) => {
    const stretch = stretches[index] ?? 0;
    if (lexeme.kind === "bullet") withBullet.add(stretch);
    if (stretch % 2 === 1 || !lexeme.spaced || !lexemes[index + 1]?.spaced) return lexeme;
    if (isTimesSign(lexemes, index)) return { ...lexeme, kind: "operator", source: "*" };

    const standsAlone = isDelimiter(lexemes[index - 1]) && isDelimiter(lexemes[index + 1]);
    if (!standsAlone || !/^[-+*•]$/.test(lexeme.written.trim())) return lexeme;
    // One sign of a list is not enough: `$a = 5$ - $2$` and `- $5$ - $2$` subtract.
    const signs = [withBullet.has(stretch - 2), withRelation.has(stretch - 1), withRelation.has(stretch + 1)];
    if (signs.filter(Boolean).length < 2) return lexeme;
    withBullet.add(stretch);
    return { ...lexeme, kind: "stop" };
  });
}

function isTimesSign(lexemes: readonly Lexeme[], index: number): boolean {
  if (!/^[xX]$/.test(lexemes[index]?.source ?? "")) return false;
  const [afterFormula, beforeFormula] = [isDelimiter(lexemes[index - 1]), isDelimiter(lexemes[index + 1])];
  const [before, after] = [lexemes[index - (afterFormula ? 2 : 1)], lexemes[index + (beforeFormula ? 2 : 1)]];
  return (
    (afterFormula || beforeFormula) &&
    (before?.kind === "number" || before?.kind === "close") &&
    /^(?:\.?\d|[(√]|\\(?:[dt]?frac|sqrt|binom|pi)$)/.test(after?.source ?? "")
  );
}

/** `3 $\frac{1}{2}$` may be a mixed number, or a label and a fraction. */
function maskSplitNumbers(lexemes: readonly Lexeme[]): Lexeme[] {
  return lexemes.map((lexeme, index) =>
    /^(?:\$|\\\()$/.test(lexeme.source) &&
    lexeme.kind === "edge" &&
    lexemes[index - 1]?.kind === "number" &&
    /^\\[dt]?frac$/.test(lexemes[index + 1]?.source ?? "")
      ? maskAt(lexeme)
      : lexeme,
  );
}

const breaksLine = ({ kind, source }: Lexeme): boolean =>
  kind === "line" || (kind === "edge" && /^(?:\\[[\]]|\$\$)$/.test(source));

/**
 * A sign that opens an equation under another may add the two in columns, or go on with a long sum.
 * The chain is cut there, and the side on each hand is made unreadable, so that neither reading is judged.
 */
function maskStackedSigns(lexemes: readonly Lexeme[]): Lexeme[] {
  const stacked = new Set<number>();
  let [isLineEmpty, hasRelation, isUnderRelation] = [true, false, false];
  let sign: number | null = null;
  for (const [index, lexeme] of lexemes.entries()) {
    if (breaksLine(lexeme)) {
      if (!isLineEmpty) [isLineEmpty, hasRelation, isUnderRelation, sign] = [true, false, hasRelation, null];
      continue;
    }
    if (lexeme.kind === "edge" || lexeme.kind === "column") continue;
    // A minus that is close to its term belongs to it.
    const isSetApart = /quad|&/.test(lexemes[index + 1]?.source ?? "");
    const isSign = lexeme.source === "+" || (lexeme.source === "-" && isSetApart);
    if (isLineEmpty && isUnderRelation && isSign && lexeme.kind === "operator") sign = index;
    isLineEmpty = false;
    if (lexeme.kind !== "relation") continue;
    hasRelation = true;
    if (sign !== null) stacked.add(sign);
  }
  return lexemes.flatMap((lexeme, index): Lexeme[] => {
    return stacked.has(index) ? [maskAt(lexeme), { ...lexeme, kind: "stop" }, maskAt(lexeme)] : [lexeme];
  });
}
