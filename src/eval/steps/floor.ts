import { fitLogistic, type Logistic, type LogisticExample, predict } from "../../core/logistic.js";
import { Random } from "../../core/random.js";
import type { LabelledSolution } from "../../data/labelled.js";
import { type Judged, lengthOf, problemOf } from "./scored.js";

const FOLDS = 5;
/** Keeps the weights finite on a handful of rows. */
const RIDGE = 1;

/**
 * The rows as scored by a logistic model that never reads a step: it knows only its length and position. It is
 * fitted on `training`, or else across five folds of the rows' problems, so that none is scored by a fit to itself.
 */
export function floorScores(
  rows: readonly LabelledSolution[],
  seed: number,
  training?: readonly LabelledSolution[],
): Judged[] {
  const problems = new Random(seed).shuffled([...new Set(rows.map(problemOf))].sort());
  const folds = new Map(problems.map((problem, index) => [problem, training ? 0 : index % FOLDS]));
  const foldOf = (row: LabelledSolution): number => folds.get(problemOf(row)) ?? 0;
  const models = Array.from({ length: training ? 1 : FOLDS }, (_, fold) =>
    fitLogistic((training ?? rows.filter((row) => foldOf(row) !== fold)).flatMap(examplesOf), RIDGE),
  );
  return rows.map((row) => {
    const model = models[foldOf(row)] as Logistic;
    return {
      ...row,
      abstained: false,
      scores: row.steps.map((step, index) => predict(model, featuresOf(step, index))),
    };
  });
}

/** Not the number of steps: a PRM cannot see ahead either. */
function featuresOf(step: string, index: number): number[] {
  return [Math.log1p(lengthOf(step)), Math.log1p(index), Number(index === 0)];
}

function examplesOf({ steps, labels }: LabelledSolution): LogisticExample[] {
  return labels.flatMap((label, index) =>
    label === null ? [] : [{ features: featuresOf(steps[index] ?? "", index), label }],
  );
}
