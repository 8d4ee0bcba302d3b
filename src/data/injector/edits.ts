import { givensOf } from "../../prm/features/mentions.js";
import {
  type Calculation,
  calculationsIn,
  isNumber,
  isOperator,
  resultOf,
  type Token,
} from "./calculations.js";
import { type EditKind, MISTAKES, type Site } from "./mistakes.js";
import { type Change, carriedThrough, type ReferenceSolution } from "./rewrite.js";

/** One way to change one calculation. It may well leave the step true: the oracle decides. */
export interface Edit {
  readonly kind: EditKind;
  readonly at: number;
  /** What a policy can know of it without writing it out. */
  traits(): string[];
  /** All the steps, with the change carried through. Null where that leaves a calculation with no value. */
  apply(): string[] | null;
}

/** A long solution would otherwise offer more edits than a policy could weigh. */
const MOST_CALCULATIONS = 12;
/** Errors of reasoning, whose arithmetic holds and whose numbers all have a source. */
const SUBTLE: readonly EditKind[] = ["quantity", "sign", "operation", "dropped", "unit"];

export function editsOf(reference: ReferenceSolution, kinds = SUBTLE): Edit[] {
  const givens = givensOf(reference.problem).map(({ value }) => value);
  const places = reference.steps.flatMap((step, at) =>
    calculationsIn(step).map((calculation) => ({ step, at, calculation })),
  );
  return places.slice(0, MOST_CALCULATIONS).flatMap(({ step, at, calculation }, index) => {
    const earlier = places.slice(0, index).map((place) => place.calculation);
    const left = `calculations left ${Math.min(2, places.length - 1 - index)}`;
    return [...calculation.tokens, calculation.result].flatMap((token) => {
      const site = { step, calculation, token, givens, earlier };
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
