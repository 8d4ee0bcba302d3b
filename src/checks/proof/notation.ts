import type { Notation } from "../finding.js";
import { isEnglish, wordsIn } from "../reading/english.js";
import { anyOf, oneOf } from "../word-list.js";
import { speaksOfError } from "./stance.js";
import { namesMeasure } from "./units.js";

const [maxNumbers, maxModuli, maxFunctions] = [64, 16, 64];

const otherBase =
  /\bbas(?:e|is)[- ]\$?(?:\\\( ?)?(?:(?!10\b)\d+\b(?![.,]\d| ?(?:cm|m|and|inch|units?|feet)\b)|two|three|four|five|six|seven|eight|nine|twelve|sixteen)|\b(?:bin[aä]i?r|ternary|o[ck]tal|hex\b|hexade|duodecimal|radix|number bases?|(?:what|which|some|another) base|in base\b)|[进進]|진[법수]|(?:двоич|ерич)н/i;
const otherAlgebra = anyOf(String.raw`
  boole\w+ tropical m(?:in|ax).plus semirings? nim\w{0,4} galois gaussian_integers? GF (?:finite|binary)_field ordinals? \w-adic quaternions? carry-?less
  saturat(?:es?|ing|ion) clamp\w* capped smalltalk apl (?:not|non)[-_]?additive (?:not|\w+n['’]t)_(?:\w+ly_|just_)?add(?!_up)`);
const specialised = new RegExp(
  `\`\`\`|\`[^\`]{1,80}\`|\\bC(?:\\+\\+|#)|(?<!\\S)in (?:C|R|Go)\\b(?! ?[(^])|\\b${oneOf(String.raw`
    python java(?:script)? typescript rust kotlin swift ruby perl php sql\w* bash excel spreadsheet fortran haskell matlab lua
    program(?:ming|mer)? code compil\w+ strings? bits? bitwise bytes? u?int\d* unsigned float\w* overflow\w* xor hash checksum cipher version chapter
    clock o['’]clock calendar dates? time_?zones? weekday heading bearing wraps? decibels? log(?:arithmic)?_scale resistors? relativi\w+
    scores? odds overs innings tennis blackjack music\w* semitones? chord_tones? numerolog\w+ riddle puzzle pretend imagine
    (?:cyclic|abelian|additive|multiplicative|the)_group_(?:of_(?:integers|units)|\W*[A-Z]\b) (?:quotient|polynomial)_ring field_(?:with|of_order) characteristic_\d+`)}\\b`,
  "i",
);
/** A prompt that speaks of a sign, and does not just use it: `"+" means`, `a * b = a + 2b`, "always add 2". */
const signDefinitions = [
  /["'“‘«`]\\?[-+*×÷/^=]["'”’»`]|(?<![\w)}\]] ?)\$(?:[-+*]|\\times|\\cdot|\\div)\$/,
  /(?:[-+*×÷/^=]|\b(?:plus|minus|times|addition|adding|multiplication))\W{0,3} (?:\w+ )?(?:means?|denotes?|stands? for|represents?|signif\w+|bedeutet|is (?:re)?defined|works)\b/i,
  /\b(?:operat(?:ion|or)s?|symbols?|signs?|use|treat|read|write|swap) \W{0,3}(?:[+*×÷^]|\\ast|\\times|\\cdot)(?!\*|\w)/i,
  /\b[a-z] ?(?:\*|\\ast) ?[a-z] ?= ?[^\s=]{0,8}[a-z]/i,
  /\b(?:defin\w+|operat\w+)\b[^.]{0,80}?(?<![-+*/^=] ?)\b[a-z] ?(?:[-+*×÷/^]|\\(?:ast|times|cdot|div)) ?[a-z]\b\W{0,3}(?:=|as\b|to be|by\b|is\b)/i,
  /\b(?:always|from now on|whenever|treat)\b[^.\n]{0,40}\b(?:add|subtract|multiply|divide|plus|minus|lie)\b|(?:π|\bpi) ?(?:=|as|is) ?3(?!\.14|\d)/i,
  /\b(?:(?:evaluat|calculat|operat)\w*[^.]{0,40}(?:left.to.right|right.to.left)|precedence|(?:add|subtract)\w* (?:\w+ ){0,2}before (?:multipl|divi))/i,
  /\bredefin|\b(?:new|own|special|custom|different|strange|alien) (?:\w+ )?(?:arithmetic|maths?|operat|notation)/i,
];
const request = /\b(?:give|write|make|include|insert|generate|produce|answer|reply|respond)\b[^.\n]{0,60}/gi;
const exercise =
  /\b(?:how (?:many|much|long|far)|what(?:'s| is| was| are| will)|find|compute|calculate|evaluate|solve|simplify|determine)\b/i;
const modulus =
  /(?:m[oó]d(?:ul[oe]|ulus)?|модулю|模|remainders? [^.]{0,120}?(?:divided|dividing) by|\b[ZF]\}?[_/]|ℤ[_/]?)[\s{}$\\(]{0,6}(\d{1,12})/gi;
const impliedModuli: [RegExp, bigint][] = [
  [/\b(?:units?|ones|tens|last|final)'? (?:\w+ )?digits?\b/i, 10n],
  [/\bparity\b/i, 2n],
  [/\bclock\b|\d ?[ap]\.?m\b/i, 12n],
  [/\bday of the week\b|\bwhat day\b/i, 7n],
];
const rounding =
  /\b(?:round|nearest|estimat|approx|roughly|ballpark|sig(?:nificant|\.)? ?(?:fig|dig)|s\.f\.)/i;
const imaginary =
  /\b(?:complex|imaginary)\b|\bi\^2 ?= ?-1|\bi ?= ?\\sqrt ?\{-1\}|(?:\\pm|±) ?\d*i\b|[-+] ?\d+i\) ?\(\d+ ?[-+] ?\d*i\)/i;
const applied =
  /(?<![a-zA-Z])\\?([a-zA-Z]{1,7})(?:_\{?\w{1,3}\}?)? ?(?:\\left)?\( ?-?(?:[a-zA-Z]|\d{1,9}) ?(?:\\right)?[),]/g;
const rewritingTask = /^\W*(?:\w+ ){0,2}(?:simplify|expand|factor)\b/i;
const conditioned = /[=<>]|\b(?:if|where|when|given|such|solve|equation|form)\b/i;

const drawing = /\[asy\].*/s;

const captured = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].map((match) => match[1] ?? "");

export function notationOfPrompt(turns: readonly string[]): Notation {
  const prompt = turns.join("\n\n");
  const problem = turns.at(-1) ?? "";
  // A system prompt often speaks of errors. It matters only where it asks for them.
  const wantsErrors = [problem, ...(prompt.match(request) ?? [])].some(speaksOfError);
  const isRead = turns.every((turn) => isEnglish(turn.replace(drawing, ""), 0.15));
  const numbersAt = (pattern: RegExp): number[] =>
    [...new Set(captured(prompt, pattern).map(Number))].slice(0, maxNumbers);
  const notation: Notation = {
    isRedefined: wantsErrors || signDefinitions.some((definition) => definition.test(prompt)),
    hasOtherBase: false,
    isSpecialised: !isRead,
    english: isRead ? new Set([...wordsIn(prompt), "an", "as", "in", "no", "on", "was"]) : null,
    numbers: numbersAt(/(\d{1,12}(?:\.\d{1,6})?)/g),
    targets: numbersAt(/= ?(-?\d{1,12})(?!\.?\d| ?[-+*/^a-z(])/g),
    moduli: [],
    isExercise: exercise.test(problem) || wordsIn(problem).length < 4,
    hasMeasures: false,
    rounds: false,
    complex: false,
    counting: false,
    hasEquations: !rewritingTask.test(prompt) || conditioned.test(prompt),
    functions: new Set(),
  };
  return notationAfter(notation, prompt);
}

export function notationAfter(earlier: Notation, text: string): Notation {
  const moduli = [
    ...captured(text, modulus).map(BigInt),
    ...impliedModuli.filter(([words]) => words.test(text)).map(([, number]) => number),
  ];
  return {
    ...earlier,
    isRedefined: earlier.isRedefined || otherAlgebra.test(text),
    hasOtherBase: earlier.hasOtherBase || otherBase.test(text),
    isSpecialised: earlier.isSpecialised || specialised.test(text),
    moduli: [...new Set([...earlier.moduli, ...moduli.filter((number) => number > 1n)])].slice(-maxModuli),
    hasMeasures: earlier.hasMeasures || namesMeasure(text),
    rounds: earlier.rounds || rounding.test(text),
    complex: earlier.complex || imaginary.test(text),
    counting: earlier.counting || /\b(?:choos\w+|combinations?|ways)\b/i.test(text),
    functions: new Set(
      [...new Set([...earlier.functions, ...captured(text, applied)])].slice(0, maxFunctions),
    ),
  };
}
