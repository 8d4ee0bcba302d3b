import { extractAnswer } from "../../math/answers/extract.js";
import { equivalent, evaluate } from "../../math/expression/evaluate.js";
import { parseExpression } from "../../math/expression/parse.js";
import { splitSentences } from "../../math/steps/sentences.js";
import { givensOf, mentionsIn } from "../../prm/features/mentions.js";
import {
  type Calculation,
  calculationsIn,
  isNumber,
  isOperator,
  resultOf,
  type Token,
} from "./calculations.js";
import { equationSides, SLIPS, type SlipKind, slipsIn } from "./equations.js";
import { MISTAKES, type MistakeKind, type Site } from "./mistakes.js";
import { written } from "./numerals.js";
import { type Change, carriedThrough, patched, type ReferenceSolution } from "./rewrite.js";

export type EditKind = MistakeKind | SlipKind | "leap";

/** One way to change one step. It may well leave the step true: the oracle decides. */
export interface Edit {
  readonly kind: EditKind;
  readonly at: number;
  /** What a policy can know of it without writing it out. */
  traits(): string[];
  /** The steps as far as the change can be carried. Null where that leaves a calculation with no value. */
  apply(): string[] | null;
}

/** A long solution would otherwise offer more edits than a policy could weigh. */
const MOST_PLACES = 12;
/** Errors of reasoning, whose arithmetic holds and whose numbers all have a source. */
const SUBTLE: readonly EditKind[] = ["quantity", "sign", "operation", "dropped", "unit"];

/** What the game plays against a PRM that sees only calculations, and against one that reads the text. */
export const OF_CALCULATIONS: readonly EditKind[] = [...SUBTLE, "misread"];
export const OF_ANY_STEP: readonly EditKind[] = [...OF_CALCULATIONS, "algebra", "formula", "leap"];

export function editsOf(reference: ReferenceSolution, kinds = SUBTLE): Edit[] {
  const mistakes = kinds.filter((kind): kind is MistakeKind => kind in MISTAKES);
  const slips = kinds.filter((kind): kind is SlipKind => kind in SLIPS);
  return [
    ...calculationEdits(reference, mistakes),
    ...slips.flatMap((kind) => equationEdits(reference, kind)),
    ...(kinds.includes("leap") ? leaps(reference) : []),
  ];
}

function equationEdits({ steps }: ReferenceSolution, kind: SlipKind): Edit[] {
  const places = steps.flatMap((step, at) =>
    equationSides(step).map(({ side, other }, index, all) => {
      const place = `${side.start < other.start ? "left" : "right"} side, last ${index === all.length - 1}`;
      return { step, at, side, place };
    }),
  );
  return places.slice(0, MOST_PLACES).flatMap(({ step, at, side, place }) =>
    slipsIn(step, side, kind).map(({ name, patch }) => ({
      kind,
      at,
      traits: () => [`kind ${kind}`, `slip ${name}`, place, `steps before ${Math.min(2, at)}`],
      apply: () => [...steps.slice(0, at), patched(step, [patch])],
    })),
  );
}

/** Stops early, and gives the last result for the answer, in the solution's own closing words if it has some. */
function leaps({ steps }: ReferenceSolution): Edit[] {
  const answer = extractAnswer(steps);
  if (!answer?.marked) return [];
  const isAnswer = (result: string): boolean => {
    const [given, wanted] = [parseExpression(result), parseExpression(answer.text)];
    return given && wanted ? equivalent(given, wanted) === true : result === answer.text;
  };
  const last = steps.at(-1) ?? "";
  const closing = last.slice(splitSentences(last).at(-1)?.start);
  const isBare = !closing.includes("=") && closing.split(answer.text).length === 2;
  const concluding = (result: string): string =>
    isBare ? closing.replace(answer.text, () => result) : `So the answer is $\\boxed{${result}}$.`;
  return steps.slice(0, Math.min(MOST_PLACES, steps.length - 1)).flatMap((step, before) => {
    const result = lastResultOf(step);
    if (result === undefined || isAnswer(result)) return [];
    const at = before + 1;
    return {
      kind: "leap",
      at,
      traits: () => ["kind leap", `leap over ${Math.min(3, steps.length - at)}`],
      apply: () => [...steps.slice(0, at), concluding(result)],
    };
  });
}

function lastResultOf(step: string): string | undefined {
  const calculation = calculationsIn(step).at(-1);
  if (calculation) return written(calculation.result.term);
  const side = equationSides(step).at(-1)?.side;
  return side?.expression && evaluate(side.expression) ? step.slice(side.start, side.end) : undefined;
}

function calculationEdits(reference: ReferenceSolution, kinds: readonly MistakeKind[]): Edit[] {
  const givens = givensOf(reference.problem).map(({ value }) => value);
  const mentions = mentionsIn(reference.problem);
  const places = reference.steps.flatMap((step, at) =>
    calculationsIn(step).map((calculation) => ({ step, at, calculation })),
  );
  return places.slice(0, MOST_PLACES).flatMap(({ step, at, calculation }, index) => {
    const earlier = places.slice(0, index).map((place) => place.calculation);
    const left = `calculations left ${Math.min(2, places.length - 1 - index)}`;
    return [...calculation.tokens, calculation.result].flatMap((token) => {
      const site = { step, calculation, token, givens, mentions, earlier };
      return kinds.flatMap((kind) =>
        MISTAKES[kind](site).map((change) => ({
          kind,
          at,
          traits: () => [...traitsOf(kind, site, change), left],
          apply: () => carriedThrough(reference, at, calculation, change),
        })),
      );
    });
  });
}

function traitsOf(kind: EditKind, site: Site, { terms, from, to }: Change): string[] {
  const { step, calculation, givens, earlier } = site;
  const roleOf = (each: Token["term"] | undefined): string => {
    if (!isNumber(each)) return each ?? "nothing";
    const made = earlier.findLastIndex(({ result }) => result.term === each);
    const origin =
      made < 0 ? (givens.includes(each) ? "given" : "constant") : `result ${made === earlier.length - 1}`;
    const uses = (calculations: readonly Calculation[]): boolean =>
      calculations.some(({ tokens }) => tokens.some((t) => t.term === each));
    return `${origin} ${uses(earlier) ? "spent" : "fresh"} ${each !== from && uses([calculation]) ? "twice" : "once"}`;
  };
  const [before, after] = [calculation.result.term, resultOf(terms) ?? Number.NaN];
  const whole = `${Number.isInteger(before)} ${Number.isInteger(after)}`;
  const operators = terms.filter(isOperator).slice(0, 3).join("");
  const words =
    step
      .slice(0, calculation.result.end)
      .toLowerCase()
      .match(/[a-z]{3,}/g) ?? [];
  return [
    `kind ${kind}`,
    `from ${roleOf(from)}`,
    `to ${roleOf(to)}`,
    `${kind} in ${operators}`,
    `whole ${whole}`,
    `sign ${Math.sign(after)}`,
    `ratio ${Math.max(-4, Math.min(4, Math.round(Math.log2(Math.abs(after / before)))))}`,
    `seen ${roleOf(after)}`,
    `calculations before ${Math.min(2, earlier.length)}`,
    ...words.slice(-4).map((word) => `${operators} after ${word}`),
  ];
}
