const STYLE =
  /\\(?:text(?:bf|it|rm|tt|normal)?|math(?:rm|bf|it)|mbox|emph|boldsymbol|boxed) ?\{((?:[^{}]|\{[^{}]*\})*)\}/g;

const CURRENCIES: Record<string, string> = { $: "USD", "€": "EUR", "£": "GBP" };

/** What only says where a formula holds. "For all even n" and "for each child" are part of the answer. */
const DOMAIN =
  /(?<=[^\s,]) {0,9},? {1,9}(?:where [a-z] +is\b(?!.*=).*|(?:for (?:all|every|any|each)\b|\\forall|∀)(?: *(?:(?:real|positive|natural|integer|number|value)s?|of|in|[a-z])\b,?){1,8} *(?:(?:[∈>≥]|\\mathbb|\(-∞)[^=]*|\.)?$)/i;

const SPELLINGS: readonly (readonly [RegExp, string | ((...match: string[]) => string)])[] = [
  [/(?<=\d)(?:,\\! ?|\{,\}|\\,)(?=\d{3}(?!\d))/g, ""],
  [/(?<=^-?\d{1,3}(?: \d{3}){0,5}) (?=\d{3}(?: \d{3}){0,5}$)/g, ""],
  [/(?<=\d)\{,\}/g, "."],
  [/(?<=^-?\d{1,3}(?:\.\d{3}){0,5})\.(?=(?:\d{3}\.){0,5}\d{3},\d+$)/g, ""],
  [/[０-９]/g, (digit) => digit.normalize("NFKC")],
  [
    /^ ?(-?)\\?([$€£]) ?(\d[\d,]*(?:\.\d+)?)\.? ?$/,
    (_, sign, currency, sum) => `${sign}${sum} ${CURRENCIES[currency]}`,
  ],
  [/(?<=\d) ?€ ?$/, " EUR"],
  // A matrix's row break comes first, or its second backslash would start a command.
  [/\\\\(?:\[\w+\])?/g, " ; "],
  [/\\(?:left|right|[bB]igg?[lr]?|displaystyle)(?![a-zA-Z])\.?|\\!|\\?[$€£¥₹]|\\[()[\]]|`/g, ""],
  // So that what is between them counts as bracketed.
  [/\\begin\{(?:[pb]?matrix|array)\}/g, "($&"],
  [/\\end\{(?:[pb]?matrix|array)\}/g, "$&)"],
  [/(?<![\w)}] {0,3})~(?=[a-zA-Z]\b|\()/g, "¬"],
  [/\\[,;: ]|\\q?quad|~/g, " "],
  [/\\\{|\\lbrace/g, "{"],
  [/\\\}|\\rbrace/g, "}"],
  [/\\langle|⟨/g, "("],
  [/\\rangle|⟩/g, ")"],
  [/\\%/g, "%"],
  [/[−–]/g, "-"],
  [/，/g, ", "],
  [/\^ ?(?:\\circ|\{ ?\\circ ?\})|\\degree/g, "°"],
  [/\\le(?:q|qslant)?(?![a-z])|<=|⩽/g, "≤"],
  [/\\ge(?:q|qslant)?(?![a-z])|>=|⩾/g, "≥"],
  [/\\neq?(?![a-z])| !=/g, "≠"],
  [/\\lt\b/g, "<"],
  [/\\gt\b/g, ">"],
  [/\\approx/g, "≈"],
  [/\\pm(?![a-z])|\+\/-/g, "±"],
  [/\\mp(?![a-z])/g, "∓"],
  [/\\cup(?![a-z])|(?<=[)\]] ?)U(?= ?[([])/g, "∪"],
  [/\\in(?![a-z])/g, "∈"],
  [/\\infty|\binf(?:inity)?\b/gi, "∞"],
  [/\\(?:emptyset|varnothing)|∅/g, "{}"],
  [/\\mathbb ?\{R\}|ℝ|\ball real numbers\b/gi, "(-∞, ∞)"],
  [/(?<=^ ?|∪ ?)\](?=[^[\]]+[[\]])/g, "("],
  [/(?<=[\d∞}] ?)\[(?= ?(?:∪|$))/g, ")"],
  [DOMAIN, ""],
];

/** An answer with its typesetting removed, and one spelling for each sign that gives it structure. */
export function normalise(answer: string): string {
  let text = unstyled(answer.normalize("NFC").replace(/\s+/g, " ").trim());
  for (const [spelling, sign] of SPELLINGS) text = text.replace(spelling, sign as string);
  return text
    .replace(/ +/g, " ")
    .trim()
    .replace(/[.,;。]$/, "")
    .replace(/^(\*\*?|"|')(.+)\1$/, "$2")
    .replace(/^[=≈]|\.$/g, "")
    .trim();
}

/** Without `\text`, `\mathbf` and their like. Twice, for `\boxed{\text{…}}`. */
export function unstyled(text: string): string {
  return text.replace(STYLE, " $1 ").replace(STYLE, " $1 ");
}
