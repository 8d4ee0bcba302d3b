import { limits } from "../core/limits.js";
import { type Path, rootPath, type Solver } from "../core/solver.js";
import type { Problem } from "../data/problems.js";
import { splitSteps } from "../math/steps/split.js";
import { seedAt } from "../search/seed.js";
import type { Item } from "./input.js";
import { Dropped, type Meter } from "./outcome.js";

export interface Solution {
  readonly problem: string;
  readonly gold?: Problem;
  readonly steps: readonly string[];
  /** Only the steps up to this one are wanted. */
  readonly target?: number;
}

export interface Sampling {
  readonly solver: Solver;
  readonly temperature: number;
  readonly maxTokens: number;
  readonly seed: number;
}

export async function solutionOf(
  { problem, gold, work }: Item,
  sampling: Sampling,
  meter: Meter,
): Promise<Solution> {
  const written = typeof work === "number" ? await sample(problem, work, sampling, meter) : work;
  const split = typeof written === "string" ? splitSteps(written).map(({ text }) => text) : written;
  const steps = split.filter((step) => step.trim() !== "");
  if (steps.length === 0) throw new Dropped("no_steps");
  if (steps.length > limits.steps || steps.join("").length > limits.textLength) throw new Dropped("too_long");
  return { problem, gold, steps };
}

export function wantedSteps({ steps, target = steps.length }: Solution): readonly string[] {
  return steps.slice(0, target + 1);
}

/** Runs a path to its end. The seed depends on the path and `draw` alone, so neither order nor a restart matters. */
export async function complete(path: Path, draw: number, sampling: Sampling, meter: Meter): Promise<Path> {
  const { solver, temperature, maxTokens } = sampling;
  const seed = seedAt(sampling.seed, JSON.stringify([path.problem, path.text])) + draw;
  const [completion] = solver.extend(
    path,
    { n: 1, until: "end", temperature, maxTokens, seed, onUsage: (usage) => meter.spend("solver", usage) },
    meter.signal,
  );
  return completion as Promise<Path>;
}

export async function sample(
  problem: string,
  draw: number,
  sampling: Sampling,
  meter: Meter,
): Promise<string> {
  const { text, state } = await complete(rootPath(problem), draw, sampling, meter);
  if (state === "cut") throw new Dropped("sample_cut");
  return text;
}
