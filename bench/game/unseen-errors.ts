import { Random } from "../../src/core/random.js";
import { type Calculation, calculationsIn, isNumber } from "../../src/data/injector/calculations.js";
import { nearMiss, numbersIn, written } from "../../src/data/injector/numerals.js";
import type { ReferenceSolution } from "../../src/data/injector/reference.js";
import { type Change, carriedThrough, exchange, substitution } from "../../src/data/injector/rewrite.js";
import type { LabelledSolution } from "../../src/data/labelled.js";
import { judgeAttempt } from "../../src/training/game/oracle.js";
import { referenceOf, type Worked } from "../../src/training/game/references.js";

type Mistake = (
  step: string,
  calculation: Calculation,
  reference: ReferenceSolution,
  random: Random,
) => Change | null;

/** Kinds of error that no edit of the generator can make. The exact checks pass all of them. */
const MISTAKES: Record<string, Mistake> = {
  "invented number": (step, calculation, _gold, random) => {
    const operand = random.pick(calculation.tokens.filter(({ term }) => isNumber(term)));
    return substitution(step, calculation, operand, nearMiss(operand.term as number, random));
  },
  "extra term": (_step, { tokens }, reference, random) => {
    const [givens, end] = [numbersIn(reference.problem), tokens.at(-1)?.end ?? 0];
    if (givens.length === 0) return null;
    const [operator, value] = [random.pick(["+", "-", "*"]), random.pick(givens)];
    return {
      terms: [...tokens.map(({ term }) => term), operator, value],
      patches: [{ start: end, end, text: ` ${operator} ${written(value)}` }],
    };
  },
  "turned round": (step, calculation) => {
    const [first, operator, second] = calculation.tokens;
    const ordered = calculation.tokens.length === 3 && ["-", "/"].includes(String(operator?.term));
    return ordered && first && second ? exchange(step, calculation, first, second) : null;
  },
};

/** For each kind, wrong steps beside the reference steps that they replace. Only those two have labels. */
export function unseenErrors(worked: readonly Worked[], seed: number): LabelledSolution[] {
  const random = new Random(seed);
  return worked.flatMap((each) => {
    const reference = referenceOf(each, random);
    const places = reference.steps.flatMap((step, at) =>
      calculationsIn(step).map((calculation) => ({ step, at, calculation })),
    );
    if (places.length === 0) return [];
    return Object.entries(MISTAKES).flatMap(([kind, mistake]) => {
      const { step, at, calculation } = random.pick(places);
      const change = mistake(step, calculation, reference, random);
      const steps = change && carriedThrough(reference, at, calculation, change);
      if (!steps || judgeAttempt({ reference, at, steps, kind }) !== "wrong") return [];
      return [reference.steps, steps].map((all) => ({
        problem: reference.problem,
        kind,
        steps: all.slice(0, at + 1),
        labels: [...Array(at).fill(null), all === reference.steps],
      }));
    });
  });
}
