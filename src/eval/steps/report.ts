import type { LabelledSolution } from "../../data/labelled.js";
import { bootstrap, type Estimate, type Estimator } from "../bootstrap.js";
import { average, difference, type Statistic } from "../statistic.js";
import { calibration, type ReliabilityBin } from "./calibration.js";
import { firstErrorAccuracy, meanF1, namesFirstError } from "./first-error.js";
import { floorScores } from "./floor.js";
import { stepAccuracy } from "./prmbench.js";
import { matchedAuroc, pooledMatchedAuroc, rawAuroc } from "./ranking.js";
import { errorsRefuted, falseAlarms } from "./refutations.js";
import { firstWrong, type Judged, problemOf, type ScoredSolution, splitOf, splitsOf } from "./scored.js";
import { bestThreshold, type Point, sweep } from "./threshold.js";

/** ProcessBench's mean F1, or PRMScore for rows that name kinds of error. */
export type Headline = "f1" | "prmscore";

export interface SplitFigures {
  readonly split: string;
  readonly headline: Estimate;
  /** Under `f1` these count solutions, and under `prmscore` steps. */
  readonly errors_found: Estimate;
  readonly sound_passed: Estimate;
}

export interface ScorerFigures {
  readonly threshold: number;
  readonly headline: Estimate;
  readonly splits: SplitFigures[];
  /** The one threshold that is best on these very rows, so its figure flatters. */
  readonly tuned: { readonly threshold: number; readonly headline: Estimate; readonly curve: Point[] };
  readonly auroc: { readonly raw: Estimate; readonly matched: Estimate; readonly matched_pooled: Estimate };
  readonly calibration: {
    readonly ece: Estimate;
    readonly brier: Estimate;
    readonly reliability: ReliabilityBin[];
  };
}

export interface CheckFigures {
  readonly errors_refuted: Estimate;
  readonly false_alarms: Estimate;
}

export interface StepsReport {
  readonly metric: Headline;
  readonly solutions: number;
  readonly problems: number;
  /** Solutions that the PRM could not read. Each is a miss, and has no part in AUROC or calibration. */
  readonly unscored: number;
  /** Solutions on which the PRM abstains. There `verifier` names an error only by a refutation, and `model` as ever. */
  readonly abstained: number;
  /** `score`: the model, capped by refutations. */
  readonly verifier: ScorerFigures;
  /** `model_score`. */
  readonly model: ScorerFigures;
  readonly floor: ScorerFigures & { readonly fitted_on: "folds" | "other_data" };
  /** Paired differences. */
  readonly gains: {
    readonly from_checks: Estimate;
    readonly over_floor: Estimate;
    readonly matched_over_floor: Estimate;
  };
  readonly checks: CheckFigures & {
    readonly splits: (CheckFigures & {
      readonly split: string;
      readonly flawed: number;
      readonly sound: number;
    })[];
  };
  /** Of solutions with the right answer, those with a wrong step, and of those, the ones whose step is named. */
  readonly right_answers: { readonly flawed: Estimate; readonly errors_found: Estimate };
}

export interface StepsOptions {
  readonly threshold: number;
  readonly seed: number;
  readonly floorData?: readonly LabelledSolution[];
}

export function stepsReport(
  rows: readonly ScoredSolution[],
  { threshold, seed, floorData }: StepsOptions,
): StepsReport {
  const metric = rows.every(({ kind }) => kind !== undefined) ? "prmscore" : "f1";
  const problems = rows.map(problemOf);
  const estimate = bootstrap(problems, seed);
  const modelRows = rows.map((row) => ({ ...row, scores: row.modelScores, abstained: false }));
  const floorRows = floorScores(rows, seed, floorData);
  const floor = scorerFigures(floorRows, metric, estimate);
  const headline = headlineOf(rows, metric, threshold);
  const checkFigures = (split?: string): CheckFigures => ({
    errors_refuted: estimate(errorsRefuted(rows, split)),
    false_alarms: estimate(falseAlarms(rows, split)),
  });
  const count = (split: string, flawed: boolean): number =>
    rows.filter((row) => splitOf(row) === split && firstWrong(row) >= 0 === flawed).length;

  return {
    metric,
    solutions: rows.length,
    problems: new Set(problems).size,
    unscored: rows.filter(({ scores }) => scores === null).length,
    abstained: rows.filter(({ abstained }) => abstained).length,
    verifier: scorerFigures(rows, metric, estimate, threshold),
    model: scorerFigures(modelRows, metric, estimate, threshold),
    floor: { ...floor, fitted_on: floorData ? "other_data" : "folds" },
    gains: {
      from_checks: estimate(difference(headline, headlineOf(modelRows, metric, threshold))),
      over_floor: estimate(difference(headline, headlineOf(floorRows, metric, floor.threshold))),
      matched_over_floor: estimate(
        difference(
          matchedAuroc(modelRows),
          matchedAuroc(floorRows.map((row, index) => (rows[index]?.scores ? row : { ...row, scores: null }))),
        ),
      ),
    },
    checks: {
      ...checkFigures(),
      splits: splitsOf(rows).map((split) => ({
        split,
        flawed: count(split, true),
        sound: count(split, false),
        ...checkFigures(split),
      })),
    },
    right_answers: {
      flawed: estimate(average(rows.map((row) => (row.answerCorrect ? firstWrong(row) >= 0 : null)))),
      errors_found: estimate(
        average(
          rows.map((row) =>
            row.answerCorrect && firstWrong(row) >= 0 ? namesFirstError(row, threshold) : null,
          ),
        ),
      ),
    },
  };
}

function headlineOf(rows: readonly Judged[], metric: Headline, threshold: number): Statistic {
  return metric === "f1" ? meanF1(rows, threshold) : stepAccuracy(rows, threshold).prmScore;
}

/** With no threshold given, the tuned one is used throughout. */
export function scorerFigures(
  rows: readonly Judged[],
  metric: Headline,
  estimate: Estimator,
  given?: number,
): ScorerFigures {
  const curve = sweep((threshold) => headlineOf(rows, metric, threshold));
  const tuned = bestThreshold(curve);
  const threshold = given ?? tuned;
  const { ece, brier, reliability } = calibration(rows);
  return {
    threshold,
    headline: estimate(headlineOf(rows, metric, threshold)),
    splits: splitsOf(rows).map((split) => {
      const [headline, found, passed] = splitStatistics(rows, metric, threshold, split);
      return {
        split,
        headline: estimate(headline),
        errors_found: estimate(found),
        sound_passed: estimate(passed),
      };
    }),
    tuned: { threshold: tuned, headline: estimate(headlineOf(rows, metric, tuned)), curve },
    auroc: {
      raw: estimate(rawAuroc(rows)),
      matched: estimate(matchedAuroc(rows)),
      matched_pooled: estimate(pooledMatchedAuroc(rows)),
    },
    calibration: { ece: estimate(ece), brier: estimate(brier), reliability },
  };
}

function splitStatistics(
  rows: readonly Judged[],
  metric: Headline,
  threshold: number,
  split: string,
): [headline: Statistic, errorsFound: Statistic, soundPassed: Statistic] {
  if (metric === "f1") {
    const { f1, flawed, sound } = firstErrorAccuracy(rows, threshold, split);
    return [f1, flawed, sound];
  }
  const { prmScore, wrongFound, rightPassed } = stepAccuracy(rows, threshold, split);
  return [prmScore, wrongFound, rightPassed];
}
