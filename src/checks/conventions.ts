/** What the text so far has said about how its arithmetic is to be read. */
export interface Conventions {
  /** Its numerals or operators may not mean what they usually do. */
  nonstandard: boolean;
  /** Its operators may not, whatever its numerals mean. */
  ownOperators: boolean;
  /** `=` may mean congruence to one of these. */
  moduli: readonly bigint[];
  /** A quantity may be counted in these, with no sign of it: 100 for percentages, 1,000 for thousands. */
  scales: readonly number[];
  /** `i` is the imaginary unit, and not an index. */
  complex: boolean;
  /** False where the task is only to rewrite an expression, so that every `=` is meant as an identity. */
  hasEquations: boolean;
  /** The text is about counting, so `C(5, 2)` is a binomial coefficient. */
  counting: boolean;
  /** Letters that have been applied to an argument, as `P` is in `P(x)`. */
  functions: ReadonlySet<string>;
}

const ordinaryArithmetic: Conventions = {
  nonstandard: false,
  ownOperators: false,
  moduli: [],
  scales: [],
  complex: false,
  counting: false,
  hasEquations: true,
  functions: new Set(),
};

const [maxModuli, maxFunctions] = [16, 64];
const otherBase =
  /\bbase[- ]\$?(?:\\\( ?)?(?:(?!10\b)\d+\b(?![.,]\d| ?(?:cm|m|and|inch|units?|feet)\b)|two|three|four|five|six|seven|eight|nine|twelve|sixteen)|\b(?:binary|ternary|octal|hexadecimal|number bases?|(?:what|which|some|another) base)\b|\bin base\b/i;
const ownOperator = /\b[a-z] ?(?:\*|\\ast|\\times|\\cdot|\\div|×) ?[a-z]\b/;
const starDefinition = /\b[a-z] ?(?:\*|\\ast) ?[a-z] ?= ?[^\s=]{0,8}[a-z]/i;
const defining = /\b(?:operations?|operator|defined?|denotes?|means)\b/i;
const modulus =
  /(?:mod(?:ulo|ulus)?|remainders? [^.]{0,120}?(?:divided|dividing) by|\\mathbb\{[ZF]\}_)[\s{}$\\(]{0,6}(\d{1,12})/g;
const applied =
  /(?<![a-zA-Z])\\?([a-zA-Z]{1,7})(?:_\{?\w{1,3}\}?)? ?(?:\\left)?\( ?-?(?:[a-zA-Z]|\d{1,9}) ?(?:\\right)?[),]/g;
const rewritingTask = /^\W*(?:\w+ ){0,2}(?:simplify|expand|factor)\b/i;
const conditioned = /[=<>]|\b(?:if|where|when|given|such|solve|equation|form)\b/i;
const modulusWords: [RegExp, bigint][] = [
  [/\b(?:units?|ones|tens|last|final)'? (?:\w+ )?digits?\b/i, 10n],
  [/\bparity\b/i, 2n],
  [/\bclock\b|\d ?[ap]\.?m\b/i, 12n],
];
const scaleWords: [RegExp, number][] = [
  [/%|percent/i, 100],
  [/dozen/i, 12],
  [/thousand|\dk\b/i, 1e3],
  [/million/i, 1e6],
  [/billion/i, 1e9],
];

function mentioned<Meaning>(table: [RegExp, Meaning][], text: string): Meaning[] {
  return table.filter(([words]) => words.test(text)).map(([, meaning]) => meaning);
}

export function conventionsOfProblem(problem: string): Conventions {
  const nonstandard = starDefinition.test(problem) || (ownOperator.test(problem) && defining.test(problem));
  return conventionsAfter(
    {
      ...ordinaryArithmetic,
      nonstandard,
      ownOperators: nonstandard,
      hasEquations: !rewritingTask.test(problem) || conditioned.test(problem),
    },
    problem,
  );
}

export function conventionsAfter(earlier: Conventions, text: string): Conventions {
  const named = [...text.matchAll(modulus)]
    .map((match) => BigInt(match[1] ?? 0))
    .filter((number) => number > 1n);
  const appliedLetters = [...text.matchAll(applied)].map((match) => match[1] ?? "");
  return {
    nonstandard: earlier.nonstandard || otherBase.test(text),
    hasEquations: earlier.hasEquations,
    counting: earlier.counting || /\b(?:choos\w+|combinations?|ways)\b/i.test(text),
    ownOperators: earlier.ownOperators,
    moduli: [...new Set([...earlier.moduli, ...named, ...mentioned(modulusWords, text)])].slice(-maxModuli),
    scales: [...new Set([...earlier.scales, ...mentioned(scaleWords, text)])],
    complex:
      earlier.complex ||
      /\b(?:complex|imaginary)\b|\bi\^2 ?= ?-1|\bi ?= ?\\sqrt ?\{-1\}|(?:\\pm|±) ?\d*i\b|[-+] ?\d+i\) ?\(\d+ ?[-+] ?\d*i\)/i.test(
        text,
      ),
    functions: new Set([...new Set([...earlier.functions, ...appliedLetters])].slice(0, maxFunctions)),
  };
}
