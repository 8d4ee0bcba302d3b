import { Random } from "../../src/core/random.js";
import type { LabelledSolution } from "../../src/data/labelled.js";
import { nearMiss, numbersIn, written } from "../../src/data/synthesis/numerals.js";
import { type Change, carriedThrough, exchange, substitution } from "../../src/data/synthesis/rewrite.js";
import { isNumber, type Sum, sumsIn } from "../../src/data/synthesis/sums.js";
import type { Gold } from "../../src/training/game/generator.js";
import { goldOf, type Worked } from "../../src/training/game/gold.js";
import { judgeAttempt } from "../../src/training/game/oracle.js";

type Mistake = (step: string, sum: Sum, gold: Gold, random: Random) => Change | null;

/** Kinds of error that no edit of the generator can make. The exact checks pass all of them. */
const MISTAKES: Record<string, Mistake> = {
  "invented number": (step, sum, _gold, random) => {
    const operand = random.pick(sum.tokens.filter(({ term }) => isNumber(term)));
    return substitution(step, sum, operand, nearMiss(operand.term as number, random));
  },
  "extra term": (_step, { tokens }, gold, random) => {
    const [givens, end] = [numbersIn(gold.problem), tokens.at(-1)?.end ?? 0];
    if (givens.length === 0) return null;
    const [operator, value] = [random.pick(["+", "-", "*"]), random.pick(givens)];
    return {
      terms: [...tokens.map(({ term }) => term), operator, value],
      patches: [{ start: end, end, text: ` ${operator} ${written(value)}` }],
    };
  },
  "turned round": (step, sum) => {
    const [first, operator, second] = sum.tokens;
    const ordered = sum.tokens.length === 3 && ["-", "/"].includes(String(operator?.term));
    return ordered && first && second ? exchange(step, sum, first, second) : null;
  },
};

/** For each kind, wrong steps beside the gold steps that they replace. Only those two have labels. */
export function unseenErrors(worked: readonly Worked[], seed: number): LabelledSolution[] {
  const random = new Random(seed);
  return worked.flatMap((each) => {
    const gold = goldOf(each, random);
    const places = gold.steps.flatMap((step, at) => sumsIn(step).map((sum) => ({ step, at, sum })));
    if (places.length === 0) return [];
    return Object.entries(MISTAKES).flatMap(([kind, mistake]) => {
      const { step, at, sum } = random.pick(places);
      const change = mistake(step, sum, gold, random);
      const steps = change && carriedThrough(gold, at, sum, change);
      if (!steps || judgeAttempt({ gold, at, steps, kind }) !== "wrong") return [];
      return [gold.steps, steps].map((all) => ({
        problem: gold.problem,
        kind,
        steps: all.slice(0, at + 1),
        labels: [...Array(at).fill(null), all === gold.steps],
      }));
    });
  });
}
