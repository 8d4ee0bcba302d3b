export const FORMULA = /(?<!\\)\$\$([^$]+)\$\$|(?<!\\)\$((?:\\.|[^$\\])+)\$|\\\[(.+?)\\\]/gs;

const PLAIN_SPELLINGS: readonly [RegExp, string][] = [
  [/\\[dt]?frac\{(\w+)\}\{(\w+)\}/g, "$1/$2"],
  [/\\[dt]?frac\{([^{}]+)\}\{([^{}]+)\}/g, "($1)/($2)"],
  [/\\sqrt\{([^{}]+)\}/g, "sqrt($1)"],
  [/\\(?:times|cdot)\b/g, "*"],
  [/\\div\b/g, "/"],
  [/\\(?:left|right)\b/g, ""],
];

/** Each rewrites a draft's line in the way that some models write their formulas. */
export const NOTATIONS: readonly ((line: string) => string)[] = [
  (line) => line,
  (line) => rewrite(line, bracketed),
  (line) => rewrite(line, (formula, display) => bracketed(formula, display || isLongEquation(formula))),
  (line) => rewrite(line, plain),
  (line) => rewrite(line, plain),
];

function rewrite(line: string, write: (formula: string, display: boolean) => string): string {
  return line
    .replace(FORMULA, (_, doubled, inline, square) =>
      write((doubled ?? inline ?? square).trim(), inline === undefined),
    )
    .replaceAll("\\$", "$")
    .replace(/ *\n */g, "\n")
    .replace(/\\\]\n[.,] ?/g, "\\]\n")
    .trim();
}

function isLongEquation(formula: string): boolean {
  return formula.length > 14 && formula.includes("=");
}

function bracketed(formula: string, display: boolean): string {
  return display ? `\n\\[ ${formula} \\]\n` : `\\( ${formula} \\)`;
}

function plain(formula: string): string {
  const text = PLAIN_SPELLINGS.reduce((spelt, [latex, spelling]) => spelt.replace(latex, spelling), formula);
  return text.includes("\\") ? `$${formula}$` : text;
}
