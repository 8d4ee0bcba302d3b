import { classify, opensFormula, type Surroundings } from "./classify.js";
import type { LexemeKind } from "./signs.js";
import { environmentKind } from "./signs.js";

export interface Lexeme {
  kind: LexemeKind;
  /** As written, with the spaces and decorations before it. */
  written: string;
  /** As the expression parser should see it. */
  source: string;
  start: number;
  end: number;
  /** Whether a space comes before it. */
  spaced: boolean;
  /** Whether it is between the delimiters of a formula. */
  isTypeset: boolean;
}

const textCommand = String.raw`\\(?:text|textrm|textbf|textit|textnormal|mathrm|mbox|operatorname)\s?\{[^{}]{0,300}\}`;
/** Greek letters, raised ones and the like are maths. */
const foreignLetter = String.raw`(?:[À-ÖØ-öø-ɏ\u0400-\u1cff\u1e00-\u1eff\u3040-\ud7ff])`;
const pattern = new RegExp(
  [
    String.raw`(?<space>[^\S\n]+|\\tag\{[^{}]{1,9}\}|\\[,;: ]|~(?!=))`,
    String.raw`(?<note><<[^<>\n]{1,200}>>)`,
    String.raw`(?<rate>\\[dt]?frac\{\s?${textCommand}\s?\}\{\s?${textCommand}\s?\})`,
    `(?<text>${textCommand})`,
    String.raw`\\begin\{[pb]matrix\}(?<column>(?:[^&\\]|\\\\|\\(?!begin|end|\\)){1,300}?)\\end\{[pb]matrix\}`,
    String.raw`\\(?:begin|end)\{(?<environment>[a-zA-Z]{1,20})\*?\}`,
    // Commas and colons between digits stay inside, so that `2,5` and `9:45` are never read in part.
    String.raw`(?<number>\.?\d(?:(?:[.,:]|,\\! ?|\{,\}|\\,|, (?=\d{3}\b)|[eE](?=\d))?\d|e-\d){0,2000}(?:\.(?=\\(?:overline|bar|dot)))?)`,
    String.raw`(?<subscript>_\{(?:[^{}]|\{[^{}]{0,40}\}){0,40}\}|_[a-zA-Z]{1,30})`,
    "(?:(?:divided|multiplied) by\\b|(?:is )?equal to\\b)",
    String.raw`(?<foreign>[a-zA-Z]{0,40}${foreignLetter}(?:[a-zA-Z\p{M}]|${foreignLetter}){0,40})`,
    "(?:[a-zA-Z]{1,40}(?:['’][a-z]{1,2}\\b|-[a-z]{3,40}(?<=[a-z]{3}-[a-z]{3,40}))?)",
    String.raw`\\\\(?:\[\d\w{0,5}\])?|\\not ?=|\\[a-zA-Z]{1,40}|\\.|\$\$|\*\*|\.\.\.|[<>=~]=|(?<= )!=|=>|=\/=|--?>|.`,
  ].join("|"),
  "gsu",
);

const reach = 12;

/** Cuts a text into lexemes, in one pass. */
export function lex(text: string, offset = 0, mode: Surroundings["mode"] = "prose"): Lexeme[] {
  const lexemes: Lexeme[] = [];
  let inDollars = false;
  // The bars of `|x| = |y|` come in pairs, and close to what they hold.
  const isTable = /^\|(?: |[^|\n]*(?:\|[^|\n]*\|[^|\n]*)*\|[^|\n]*\|$)/m.test(text);
  let skipped = mode === "label" ? " " : "";

  for (const match of text.matchAll(pattern)) {
    const [written] = match;
    const {
      space,
      note,
      rate,
      text: command,
      column,
      environment,
      number,
      subscript,
      foreign,
    } = match.groups ?? {};
    const start = offset + match.index;
    const add = (kind: LexemeKind, source = written): void => {
      const end = start + written.length;
      lexemes.push({
        kind,
        written: skipped + written,
        source,
        start,
        end,
        spaced: skipped.includes(" "),
        isTypeset: mode === "formula",
      });
      skipped = "";
    };
    const delimit = (opens: boolean): void => {
      mode = opens ? "formula" : "prose";
      add("edge");
    };

    if (space || (written === "\n" && mode === "formula")) skipped = `${skipped.trimEnd()} `;
    else if (number) add("number");
    else if (foreign) add("word");
    else if (written === "|" && isTable && mode === "prose") add("stop");
    else if (column) add("symbol", `(${column.replace(/\\\\\s*$/, "").replaceAll("\\\\", ", ")})`);
    else if (note) add("aside", note.slice(2, -2));
    else if (rate) add("word", rate.replace(/\\[a-z]+|[{}\s]+/g, " ").trim());
    else if (subscript) add("symbol", written.replace(/\\(?:text|mathrm)\s?\{([^{}]*)\}/g, "$1"));
    else if (command) {
      const inner = command.indexOf("{") + 1;
      lexemes.push(...lex(command.slice(inner, -1), start + inner, "label"));
      skipped = command.endsWith(" }") ? " " : "";
    } else if (environment) {
      const kind = environmentKind(environment);
      // `aligned` and `split` sit inside a formula, which goes on after them.
      if (kind === "edge" && !/ed$|split/.test(environment)) delimit(written.startsWith("\\begin"));
      else add(kind);
    } else if (/^\\[()[\]]$/.test(written)) delimit(/[([]/.test(written));
    else if (written === "$$") delimit(mode !== "formula");
    else if (written === "$" && (inDollars || (mode === "prose" && opensFormula(text, match.index)))) {
      inDollars = !inDollars;
      delimit(inDollars);
    } else {
      const end = match.index + written.length;
      const before = text.slice(Math.max(0, match.index - reach), match.index);
      const meaning = classify(written, {
        mode,
        before,
        after: text.slice(end, end + reach),
        previous: lexemes.at(-1)?.kind,
      });
      if (meaning === "decoration") skipped = (skipped + written).slice(-4 * reach);
      else if (meaning !== "nothing") add(...meaning);
    }
  }
  return lexemes;
}
