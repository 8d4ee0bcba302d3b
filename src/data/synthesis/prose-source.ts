import type { Random } from "../../core/random.js";
import { extractAnswer } from "../../math/answers/extract.js";
import { splitSentences } from "../../math/steps/sentences.js";
import { DRAWING } from "../../prm/features/relevance.js";
import { SLIPS } from "../injector/equations.js";
import {
  NUMERAL,
  nearMisses,
  numbersIn,
  numeralValue,
  replaceNumbers,
  written,
} from "../injector/numerals.js";
import type { Draft, Source } from "./draft.js";
import { FORMULA } from "./notation.js";

const ENVIRONMENT = /\\begin\{(align|eqnarray|tabular)\*?\}.*?\\end\{\1\*?\}/gs;
/** A box whose braces nest deeper than this keeps them. */
const BOX = /\\(?:boxed|fbox)\b(?:\{((?:[^{}]|\{[^{}]*\})*)\})?/g;
const LEAPS = [
  "After simplifying, we find that the value is $ANSWER$.",
  "By a known result, this must be $ANSWER$.",
  "Checking the possible cases, it turns out that $ANSWER$ works.",
  "This is hard to solve directly, but we can assume that it equals $ANSWER$.",
  "However, this does not seem right, so the value is likely $ANSWER$.",
];

/** A worked solution in prose and LaTeX, as people write them. */
export function proseSource(problem: string, solution: string): Source | null {
  const answer = extractAnswer([solution]);
  const lines = sentencesOf(solution.replace(DRAWING, "").replace(BOX, "$1"));
  if (!answer?.marked || lines.length === 0) return null;
  const sound: Draft = { problem, lines, wrongAt: null, answer: answer.text };
  return {
    kind: "prose",
    problem,
    sound: () => sound,
    flawed(random) {
      const edit = random.pick([wrongResult, wrongResult, wrongResult, wrongOperand, wrongSign, leap]);
      return edit(sound, random.int(0, lines.length - 1), random);
    },
  };
}

type Edit = (draft: Draft, at: number, random: Random) => Draft | null;

/** Changes a number where it first appears, and wherever it is used after that. */
const wrongResult: Edit = (draft, at, random) => {
  const known = new Set(numbersIn([draft.problem, ...draft.lines.slice(0, at)].join(" ")));
  const fresh = numbersIn(draft.lines[at] ?? "").filter((value) => value > 2 && !known.has(value));
  if (fresh.length === 0) return null;
  const value = random.pick(fresh);
  const changes = new Map([[value, random.pick(nearMisses(value))]]);
  const lines = draft.lines.map((line, index) => (index < at ? line : replaceNumbers(line, changes)));
  return { ...draft, lines, wrongAt: at, answer: replaceNumbers(draft.answer ?? "", changes) };
};

const wrongOperand: Edit = (draft, at, random) =>
  editEquation(
    draft,
    at,
    NUMERAL,
    (numeral) => written(random.pick(nearMisses(numeralValue(numeral)))),
    random,
  );

const wrongSign: Edit = (draft, at, random) => editEquation(draft, at, ...SLIPS.algebra.sign, random);

/** Gives up part of the way, and asserts another answer. */
const leap: Edit = (draft, at, random) => {
  const [value] = numbersIn(draft.answer ?? "");
  if (value === undefined) return null;
  const answer = replaceNumbers(draft.answer ?? "", new Map([[value, random.pick(nearMisses(value))]]));
  const line = random.pick(LEAPS).replace("ANSWER", () => answer);
  return { ...draft, lines: [...draft.lines.slice(0, at), line], wrongAt: at, answer };
};

function editEquation(
  draft: Draft,
  at: number,
  part: RegExp,
  change: (text: string) => string,
  random: Random,
): Draft | null {
  const line = draft.lines[at] ?? "";
  const places = [...line.matchAll(FORMULA), ...line.matchAll(ENVIRONMENT)]
    .filter(([formula]) => formula.includes("="))
    .flatMap((formula) =>
      [...formula[0].matchAll(part)].map((match) => ({ text: match[0], start: formula.index + match.index })),
    );
  if (places.length === 0) return null;
  const { text, start } = random.pick(places);
  const edited = line.slice(0, start) + change(text) + line.slice(start + text.length);
  return { ...draft, lines: draft.lines.with(at, edited), wrongAt: at };
}

function sentencesOf(solution: string): string[] {
  const text = solution.replace(/\s+/g, " ").trim();
  const blocks = [...text.matchAll(FORMULA), ...text.matchAll(ENVIRONMENT)].map(({ 0: block, index }) => ({
    start: index,
    end: index + block.length,
  }));
  return splitSentences(text, blocks)
    .map(({ start, end }) => text.slice(start, end))
    .filter((sentence) => sentence !== "");
}
