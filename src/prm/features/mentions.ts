/** A number where a text uses it. */
export interface Mention {
  readonly value: number;
  /** `operand` stands beside an operator, and `result` alone after an equals sign. */
  readonly role: "operand" | "result" | "other";
  readonly spelt: boolean;
  readonly percent: boolean;
  readonly negative: boolean;
  readonly money: boolean;
  /** What the words around it say to do with it: `3 times`, `$4 each` and `20%` scale, and `5 more` shifts. */
  readonly use: "scale" | "shift" | null;
  /** A few words of the text on each side. */
  readonly before: string;
  readonly after: string;
}

const COUNTING =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen";
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety";
const WORDS = new Map<string, number>([
  ...COUNTING.split(" ").map((word, value): [string, number] => [word, value]),
  ...TENS.split(" ").map((word, index): [string, number] => [word, 20 + 10 * index]),
  ...Object.entries({
    half: 2,
    twice: 2,
    double: 2,
    doubled: 2,
    triple: 3,
    tripled: 3,
    thrice: 3,
    quarter: 4,
  }),
  ...Object.entries({ dozen: 12, hundred: 100, thousand: 1000, million: 1_000_000 }),
]);

const NUMBER = new RegExp(
  String.raw`(?<![\d_^]|[_^]\{)(?:\d{1,3}(?:,\d{3}){1,5}(?!\d)|\d{1,18})(?:\.\d{1,12})?|(?<![\w.])\.\d{1,12}|\b(?:${[...WORDS.keys()].join("|")})\b`,
  "gi",
);
/** They number the text, and say nothing of the problem. */
const LABELS = /\bstep \d+|^ *\d+[.)] |<<[^<>\n]{0,200}>>/gim;
const DECORATION =
  /\\text(?:bf)?\{[^{}]{0,80}\}|\\(?:left|right|boxed|[()[\]!,;])|\\(?=\$)|\$(?![\d.])|\*\*|\{,\}/g;
const OPERATOR = String.raw`(?:[+*×÷·/]|\\times|\\cdot|\\div|\}\{| [-−–x] )`;
const OPERATOR_BEFORE = new RegExp(String.raw`(?:${OPERATOR}|frac\{|\d[-x])[\s($]*$`);
const OPERATOR_AFTER = new RegExp(String.raw`^%?(?: [a-z/]+){0,3}?[\s)]*?(?:${OPERATOR}|[-x]\d|\^)`, "i");
const MULTIPLIER = /^(?:half|twice|doubled?|tripled?|thrice|quarter)$/i;
const SCALES =
  /^ ?(?:\\?%|percent|times\b|\/)|^(?: [a-z]+){0,3}? (?:each|per|every|apiece|an? (?:hour|day|week|month|year))\b/;
const SHIFTS = /^(?: [a-z]+){0,2}? (?:more|less|fewer|extra|additional|[a-z]+er than)\b/;
const REACH = 40;
/** Each step is held against each given, and a table of data is no list of givens. */
const GIVENS_FOLLOWED = 64;

export function mentionsIn(text: string): Mention[] {
  const bare = text.replace(LABELS, " ").replace(DECORATION, "");
  return [...bare.matchAll(NUMBER)].map(({ 0: numeral, index }) => {
    const before = bare.slice(Math.max(0, index - REACH), index);
    const after = bare.slice(index + numeral.length, index + numeral.length + REACH);
    const word = WORDS.get(numeral.toLowerCase());
    const stated = /(?:=|≈|\\approx)[\s{]*(-?)[\s$]*$/.exec(before);
    const operates = OPERATOR_AFTER.test(after) || (!stated && OPERATOR_BEFORE.test(before));
    return {
      value: word ?? Number(numeral.replaceAll(",", "")),
      role: operates ? "operand" : stated ? "result" : "other",
      spelt: word !== undefined,
      percent: /^ ?(?:\\?%|percent)/.test(after),
      negative: stated?.[1] === "-",
      money: /[$€£]$/.test(before) || /^ (?:dollars?|cents?|euros?)\b/.test(after),
      use: MULTIPLIER.test(numeral) || SCALES.test(after) ? "scale" : SHIFTS.test(after) ? "shift" : null,
      before,
      after,
    };
  });
}

/** The values under which a number may be used: 20% as 20, 0.2, 0.8, 1.2, 80 or 120, and "half" as 2 or 0.5. */
export function formsOf({ value, percent, spelt }: Mention): number[] {
  const percentages = percent ? [value, 100 - value, 100 + value] : [];
  const inverses = spelt && value > 0 ? [1 / value] : [];
  return [value, ...inverses, ...percentages, ...percentages.map((each) => each / 100)].map(rounded);
}

/** The distinct quantities that a problem gives. */
export function givensOf(problem: string): Mention[] {
  // "One" is seldom a quantity, and a spelt "two" often only counts the people in the story.
  const quantities = mentionsIn(problem).filter(
    ({ value, spelt, use }) => !Number.isInteger(value) || value > (spelt && !use ? 2 : 1),
  );
  return [...new Map(quantities.map((mention) => [mention.value, mention])).values()].slice(
    0,
    GIVENS_FOLLOWED,
  );
}

export function rounded(value: number): number {
  return Math.round(value * 1e6) / 1e6;
}
