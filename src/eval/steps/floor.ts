import { mean, sigmoid } from "../../core/numbers.js";
import { Random } from "../../core/random.js";
import type { LabelledSolution } from "../../data/labelled.js";
import { type Judged, lengthOf, problemOf } from "./scored.js";

const FOLDS = 5;
const PASSES = 30;
/** Keeps the weights finite on a handful of rows. */
const RIDGE = 1;

interface Example {
  readonly features: readonly number[];
  readonly correct: boolean;
}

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
    fitLogistic((training ?? rows.filter((row) => foldOf(row) !== fold)).flatMap(examplesOf)),
  );
  return rows.map((row) => {
    const model = models[foldOf(row)] as Model;
    return { ...row, scores: row.steps.map((step, index) => model(featuresOf(step, index))) };
  });
}

/** Not the number of steps: a PRM cannot see ahead either. */
function featuresOf(step: string, index: number): number[] {
  return [Math.log1p(lengthOf(step)), Math.log1p(index), Number(index === 0)];
}

function examplesOf({ steps, labels }: LabelledSolution): Example[] {
  return labels.flatMap((correct, index) =>
    correct === null ? [] : [{ features: featuresOf(steps[index] ?? "", index), correct }],
  );
}

type Model = (features: readonly number[]) => number;

/** Newton's method on one weight at a time, which is quick once the features are centred. */
function fitLogistic(examples: readonly Example[]): Model {
  const centres = featuresOf("", 0).map(
    (_, at) => mean(examples.map(({ features }) => features[at] ?? 0)) || 0,
  );
  const centred = (features: readonly number[]): number[] => [
    1,
    ...features.map((x, at) => x - (centres[at] ?? 0)),
  ];
  const points = examples.map(({ features, correct }) => ({
    x: centred(features),
    y: Number(correct),
    logit: 0,
  }));
  const weights = [0, ...centres.map(() => 0)];
  for (let pass = 0; pass < PASSES; pass++) {
    for (const [at, weight] of weights.entries()) {
      let slope = -RIDGE * weight;
      let curvature = RIDGE;
      for (const { x, y, logit } of points) {
        const [feature, p] = [x[at] ?? 0, sigmoid(logit)];
        slope += feature * (y - p);
        curvature += feature * feature * p * (1 - p);
      }
      // A full step can overshoot where the classes separate.
      const change = Math.max(-1, Math.min(1, slope / curvature));
      weights[at] = weight + change;
      for (const point of points) point.logit += change * (point.x[at] ?? 0);
    }
  }
  return (features) => sigmoid(centred(features).reduce((logit, x, at) => logit + x * (weights[at] ?? 0), 0));
}
