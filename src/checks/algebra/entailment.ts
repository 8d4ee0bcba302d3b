import { type Point, sizeOf } from "../../math/expression/compile.js";
import { type Equation, holdsAt } from "../../math/expression/equation.js";
import type { WorkBudget } from "../../math/expression/evaluate.js";
import { solutionsOf } from "../../math/expression/newton.js";
import { type Complex, formatValue } from "../../math/expression/value.js";

/** The points tried, by whether an equation held there. */
export interface Trial {
  held: Point[];
  failed: Point[];
}

export const alwaysHeld = ({ held, failed }: Trial): boolean => held.length > 0 && failed.length === 0;
export const neverHeld = ({ held, failed }: Trial): boolean => held.length === 0 && failed.length > 0;

function tryAt(points: Iterable<Point>, equation: Equation, budget: WorkBudget, slack: number): Trial {
  const trial: Trial = { held: [], failed: [] };
  for (const point of points) {
    const holds = holdsAt(equation, point, budget, slack);
    if (holds !== null) trial[holds ? "held" : "failed"].push(point);
  }
  return trial;
}

/** Tries the conclusion at solutions of the premises. */
export function tryPremises(
  premises: readonly Equation[],
  conclusion: Equation,
  budget: WorkBudget,
  tries?: number,
): Trial {
  const slack = Math.max(conclusion.slack, ...premises.map((premise) => premise.slack));
  return tryAt(solutionsOf(premises, conclusion.unknowns, budget, tries), conclusion, budget, slack);
}

const sampleValues = [
  [2, 3, 5, 7, 11, 13],
  [7, 4, 3, 2, 9, 5],
  [0.3, 0.2, 0.7, 0.6, 0.1, 0.9],
  [13, 17, 6, 11, 4, 19],
];

/** Tries it at a few points, by default positive ones, where a writer's rules for roots and logarithms are true. */
export function tryIdentity(equation: Equation, budget: WorkBudget, sign: 1 | -1 = 1): Trial {
  const points = sampleValues.map(
    (values) =>
      new Map(
        equation.unknowns.map((name, index) => [
          name,
          { re: sign * (values[index % values.length] ?? 1), im: 0 },
        ]),
      ),
  );
  return tryAt(points, equation, budget, equation.slack);
}

export function isIdentity(equation: Equation, budget: WorkBudget): boolean {
  const trial = tryIdentity(equation, budget);
  return alwaysHeld(trial) && trial.held.length > 1;
}

const [maxSingles, maxPaired, quickTries] = [16, 6, 5];

/**
 * Whether some of the earlier equations, with `base`, give the conclusion. They may come from different cases,
 * so they are tried alone, in pairs, and as the latest few together. `accepts` says how much agreement is enough.
 */
export function followsFromSome(
  facts: readonly Equation[],
  base: readonly Equation[],
  conclusion: Equation,
  budget: WorkBudget,
  accepts: (trial: Trial) => boolean,
): boolean {
  const sharing = (names: readonly string[]): Equation[] =>
    facts
      .filter((fact) => !base.includes(fact) && fact.unknowns.some((name) => names.includes(name)))
      .reverse();
  const near = sharing(conclusion.unknowns).slice(0, maxSingles);
  const wider = sharing([...conclusion.unknowns, ...near.flatMap((fact) => fact.unknowns)]);
  const paired = [...new Set([...near.slice(0, maxPaired), ...near.slice(-4), ...wider.slice(0, 3)])];
  const gives = (premises: readonly Equation[]): boolean =>
    accepts(tryPremises(premises, conclusion, budget, quickTries));
  const isBranchOf = (fact: Equation): boolean =>
    fact.unknowns.every((name) => conclusion.unknowns.includes(name)) &&
    alwaysHeld(tryPremises([conclusion], fact, budget, quickTries));
  // One unknown is settled by one equation, so `base` can add nothing to another.
  const extra = conclusion.unknowns.length > 1 ? base : [];
  return (
    near.some((fact) => gives([fact]) || isBranchOf(fact) || (extra.length > 0 && gives([...extra, fact]))) ||
    paired.some((a, index) => paired.slice(0, index).some((b) => gives([a, b]))) ||
    [3, 5, 8].some((count) => wider.length > count / 2 && gives([...extra, ...wider.slice(0, count)]))
  );
}

/** A writer may drop the roots that the problem rules out, so one is enough. */
export const heldSomewhere = ({ held }: Trial): boolean => held.length > 0;

/** Most slips vanish where every unknown is zero, so agreement there shows nothing. */
export const heldAwayFromZero =
  (names: readonly string[]) =>
  ({ held }: Trial): boolean =>
    held.some((point) => [...point].some(([name, value]) => names.includes(name) && sizeOf(value) > 1e-4));

/** One of the points at which it failed, a real one if there is any. */
export function counterexampleOf({ failed }: Trial, names: readonly string[]): string {
  const tidy = (part: number): number => (Math.abs(part) < 1e-7 ? 0 : Number(part.toPrecision(7)));
  const describe = ({ re, im }: Complex): string =>
    formatValue({ kind: "approximate", re: tidy(re), im: tidy(im) });
  const point =
    failed.find((candidate) => [...candidate.values()].every(({ im }) => tidy(im) === 0)) ?? failed[0] ?? [];
  return [...point]
    .filter(([name]) => names.includes(name))
    .map(([name, value]) => `${name} = ${describe(value)}`)
    .join(", ");
}
