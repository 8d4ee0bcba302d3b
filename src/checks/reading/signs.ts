export type LexemeKind =
  | "number"
  /** A variable, a command, or any sign that is not known to be something else. */
  | "symbol"
  | "operator"
  | "open"
  | "close"
  | "relation"
  | "word"
  /** A remark in brackets. */
  | "aside"
  /** Where a formula's delimiters begin or end. */
  | "edge"
  | "line"
  | "column"
  | "bullet"
  | "comma"
  | "stop";

const relationSpellings = {
  "=": ["=", "==", "＝", "equals", "equal to", "is equal to"],
  "≈": ["≈", "≃", "~=", "\\approx", "\\simeq", "\\doteq"],
  "≠": ["≠", "!=", "=/=", "\\ne", "\\neq", "\\not=", "\\not ="],
  "≡": ["≡", "\\equiv"],
  "<": ["<", "\\lt"],
  ">": [">", "\\gt"],
  "≤": ["≤", "<=", "\\le", "\\leq", "\\leqslant"],
  "≥": ["≥", ">=", "\\ge", "\\geq", "\\geqslant"],
};
export type Relation = keyof typeof relationSpellings;

export function relationOf(source: string): Relation | undefined {
  return (Object.keys(relationSpellings) as Relation[]).find((relation) => relation === source);
}

type Entry = [written: string, [kind: LexemeKind, source: string]];

const entries = (kind: LexemeKind, spellings: string[], source?: string): Entry[] =>
  spellings.map((written) => [written, [kind, source ?? written]]);

/** The signs and words that give a text its structure. */
export const punctuation: ReadonlyMap<string, [kind: LexemeKind, source: string]> = new Map([
  ...Object.entries(relationSpellings).flatMap(([relation, spellings]) =>
    entries("relation", spellings, relation),
  ),
  ...entries("operator", ["+", "plus"], "+"),
  ...entries("operator", ["-", "−", "–", "minus"], "-"),
  ...entries("operator", ["*", "×", "·", "⋅", "∙", "∗", "\\*", "\\cdot", "\\times", "multiplied by"], "*"),
  ...entries("operator", ["÷", "\\div", "divided by"], "÷"),
  ...entries("operator", ["/", "^", "**", "\\pm", "\\mp", "±", "\\bmod", "\\mod", "\\pmod"]),
  ...entries("symbol", ["%", "\\%", "percent"], "%"),
  ...entries("open", ["(", "[", "{", "\\{"]),
  ...entries("close", [")", "]", "}", "\\}"]),
  ...entries("line", ["\n", "\\\\", "\\newline"]),
  ...entries("column", ["&"]),
  ...entries("edge", ["\\quad", "\\qquad"]),
  ...entries("comma", [","]),
  ...entries("stop", [
    ".",
    ";",
    ":",
    "?",
    "—",
    '"',
    "“",
    "”",
    "。",
    "，",
    "：",
    "✓",
    "✅",
    "\\checkmark",
    "\\tag",
  ]),
  ...entries("stop", ["=>", "->", "-->", "→", "⇒", "⟹", "⇔", "∴", "\\therefore", "\\implies", "\\iff"]),
  ...entries("stop", [
    "\\Rightarrow",
    "\\rightarrow",
    "\\to",
    "\\Longrightarrow",
    "\\Leftrightarrow",
    "\\longrightarrow",
  ]),
]);

/** Environments that only lay equations out are delimiters. The rest, such as matrices, are values. */
export function environmentKind(name: string): LexemeKind {
  return /^(?:align|aligned|equation|eqnarray|gather|gathered|split|multline)$/.test(name)
    ? "edge"
    : "symbol";
}
