import type { LabelledSolution } from "../../data/labelled.js";
import type { RunOptions } from "../run-items.js";
import { type ScoreSource, type Scoring, scoreAll } from "../scoring.js";
import type { ScoredSolution } from "./scored.js";

export async function scoreSolutions(
  solutions: readonly LabelledSolution[],
  source: ScoreSource,
  options: RunOptions,
  signal: AbortSignal,
): Promise<ScoredSolution[]> {
  const scorable = solutions.map((solution) => ({ ...solution, work: solution.steps }));
  const scorings = await scoreAll(scorable, source, options, signal);
  return solutions.map((solution, index) => ({ ...solution, ...(scorings[index] as Scoring) }));
}
