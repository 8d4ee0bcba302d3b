import { type FunctionName, functionNames } from "./tree.js";

const pairs = (table: Record<string, string>): [string, string][] =>
  Object.entries(table).flatMap(([meaning, spellings]) =>
    spellings.split(" ").map((spelling): [string, string] => [spelling, meaning]),
  );

/** Each spelling of an operator or bracket, and the one symbol that the parser knows it by. */
export const symbols: ReadonlyMap<string, string> = new Map(
  pairs({
    "+": "+",
    "-": "- − –",
    "*": "* × · ⋅ ∙ ∗ \\cdot \\times \\ast \\*",
    "/": "/ ⁄ ∕",
    "÷": "÷ \\div",
    "^": "^ **",
    _: "_",
    "!": "!",
    "%": "% \\%",
    "°": "° \\degree",
    ",": ",",
    "(": "(",
    ")": ")",
    "[": "[ \\lbrack",
    "]": "] \\rbrack",
    "{": "{ \\{",
    "}": "} \\}",
    "|": "| \\vert \\lvert \\rvert",
    "⌊": "⌊ \\lfloor",
    "⌋": "⌋ \\rfloor",
    "⌈": "⌈ \\lceil",
    "⌉": "⌉ \\rceil",
    "√": "√ \\sqrt",
    "∛": "∛",
    frac: "\\frac \\dfrac \\tfrac \\cfrac",
    binom: "\\binom \\dbinom \\tbinom",
    sum: "\\sum ∑",
    prod: "\\prod ∏",
    "=": "=",
    "…": "… ⋯ ... \\dots \\ldots \\cdots \\dotsb \\dotsm",
    over: "\\over",
    choose: "\\choose",
  }),
);

/** Commands and signs that change how maths looks and not what it means. */
export const decorations: ReadonlySet<string> = new Set([
  ..."left right big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr displaystyle textstyle limits boxed mathbf"
    .split(" ")
    .map((name) => `\\${name}`),
  ...["\\quad", "\\qquad", "\\,", "\\;", "\\:", "\\!", "\\ ", "~", "\\(", "\\)", "\\[", "\\]"],
  ...["$", "\\$", "€", "£", "¥", "₹"],
]);

const greekNames =
  "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma sigma tau upsilon phi chi psi omega";

/** Greek letters and their LaTeX commands, by name. */
export const greekLetters: ReadonlyMap<string, string> = new Map([
  ...greekNames.split(" ").flatMap((name, index): [string, string][] => [
    [String.fromCharCode("α".charCodeAt(0) + index), name],
    [`\\${name}`, name],
    [`\\var${name}`, name],
  ]),
  ...pairs({ Delta: "Δ \\Delta", Omega: "Ω \\Omega", ell: "\\ell", pi: "pi", theta: "theta" }),
]);

const aliases = new Map(
  pairs({ arcsin: "asin", arccos: "acos", arctan: "atan", gcd: "gcf hcf", csc: "cosec", ceil: "ceiling" }),
);

export function functionNamed(spelling: string): FunctionName | undefined {
  const written = spelling.replace("\\", "").toLowerCase();
  const name = aliases.get(written) ?? written;
  return functionNames.find((known) => known === name && known !== "root");
}

const shortWords = new Set(
  `am as be do go he hi if in is it me my no of oh ok on or so to up us we bad bay cab day yes and the not for all
   cm mm km kg mg ml ft oz lb hr yd sq pm th st nd rd lbs hrs mph kph kwh yds yrs pts tsp tbsp dry fly sky try why`.split(
    /\s+/,
  ),
);

/** Whether a run of letters is prose or a unit (`pens`, `cm`), and not variables side by side (`xy`, `abc`). */
export function isWord(letters: string): boolean {
  if (letters.length === 1) return false;
  if (letters.length > 4 || shortWords.has(letters.toLowerCase())) return true;
  if (letters.length === 2 || /^[A-Z]+$/.test(letters)) return false;
  const repeats = new Set(letters).size < letters.length;
  return repeats || !/^(?:[a-dx-z]+|[^aeiou]+|uvw)$/i.test(letters);
}
