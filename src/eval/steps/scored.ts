import { hasOnlyOutcome, type LabelledSolution } from "../../data/labelled.js";
import type { RunOptions } from "../../data/run-items.js";
import { normalise } from "../../prm/normalise.js";
import type { Observation } from "../auroc.js";
import { type ScoreSource, type Scoring, scoreAll } from "../scoring.js";

export type ScoredSolution = LabelledSolution & Scoring;

/** What most metrics read. To measure other scores, put them in `scores`. */
export type Judged = LabelledSolution &
  Pick<Scoring, "scores"> &
  Partial<Pick<Scoring, "abstained" | "firstRefuted">>;

export interface LabelledStep extends Observation {
  readonly row: number;
  readonly split: string;
  readonly length: number;
}

export function splitOf({ split, kind }: LabelledSolution): string {
  return split ?? kind ?? "all";
}

export function splitsOf(rows: readonly LabelledSolution[]): string[] {
  return [...new Set(rows.map(splitOf))].sort();
}

/** What rows share that are about one problem. */
export function problemOf({ problem, originalProblem }: LabelledSolution): string {
  return normalise(originalProblem ?? problem);
}

/** -1 for a sound solution. */
export function firstWrong({ labels }: LabelledSolution): number {
  return labels.indexOf(false);
}

export function lengthOf(step: string): number {
  return normalise(step).length;
}

/** The steps that have both a label and a score. A correct one is positive. */
export function labelledSteps(rows: readonly Judged[]): LabelledStep[] {
  return rows.flatMap((solution, row) =>
    solution.steps.flatMap((text, index) => {
      const [positive, score] = [solution.labels[index], solution.scores?.[index]];
      if (typeof positive !== "boolean" || score === undefined) return [];
      return [{ row, split: splitOf(solution), length: lengthOf(text), score, positive }];
    }),
  );
}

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

/** A solution with only an outcome is judged whole, by its lowest score. */
export function asOneStep(row: Judged): Judged {
  if (!hasOnlyOutcome(row)) return row;
  const [steps, labels] = [[row.steps.join("\n\n")], [row.answerCorrect ?? null]];
  return { ...row, steps, labels, scores: row.scores && [Math.min(...row.scores)] };
}
