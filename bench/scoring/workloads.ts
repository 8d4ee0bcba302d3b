import { sum } from "../../src/core/numbers.js";
import { Random } from "../../src/core/random.js";
import { readPools } from "../../src/data/pools.js";
import { splitSteps } from "../../src/math/steps/split.js";
import type { ScoreRequest } from "../../src/prm/scorer.js";

const SOLUTIONS_A_WAVE = 16;

/** Paths that are asked for together. */
export type Wave = readonly ScoreRequest[];

export interface Search {
  readonly problem: string;
  readonly beams: readonly string[][];
}

/** In a seeded order. */
export async function readSearches(pool: string): Promise<Search[]> {
  return new Random(0).shuffled(await readPools(pool)).map(({ problem, candidates }) => {
    return { problem, beams: candidates.map(({ text }) => splitSteps(text).map((step) => step.text)) };
  });
}

/** The distinct paths that a beam search holds at each depth. Neither side is given a repeat. */
export function levelsOf({ problem, beams }: Search): Wave[] {
  return Array.from({ length: Math.max(...beams.map((steps) => steps.length)) }, (_, depth) => {
    const prefixes = beams.filter((steps) => steps.length > depth).map((steps) => steps.slice(0, depth + 1));
    return [...new Map(prefixes.map((steps) => [JSON.stringify(steps), { problem, steps }])).values()];
  });
}

/** One solution to each problem, so that no prefix is shared. Like lengths go together, to spare the peer padding. */
export function wholeSolutions(searches: readonly Search[]): Wave[] {
  const length = ({ problem, steps }: ScoreRequest): number =>
    sum([problem, ...steps].map((text) => text.length));
  const solutions = searches
    .map(({ problem, beams: [steps = []] }) => ({ problem, steps }))
    .filter(({ steps }) => steps.length > 0)
    .sort((a, b) => length(a) - length(b));
  return Array.from({ length: Math.ceil(solutions.length / SOLUTIONS_A_WAVE) }, (_, wave) =>
    solutions.slice(wave * SOLUTIONS_A_WAVE, (wave + 1) * SOLUTIONS_A_WAVE),
  );
}

/** A solution of any length, with a sum to check in every step. Each seed has a problem of its own. */
export function runningTotal(seed: number, length: number): { problem: string; steps: string[] } {
  const random = new Random(seed);
  let total = 1_000 + seed;
  const problem = `A jar holds ${total} coins, and more are added each day. How many does it hold in the end?`;
  const steps = Array.from({ length: length - 1 }, () => {
    const [before, added] = [total, random.int(10, 29)];
    total += added;
    return `Then it holds ${before} + ${added} = ${total} coins.`;
  });
  return { problem, steps: [...steps, `The answer is ${total}.`] };
}
