import { mean, sum } from "../../core/numbers.js";
import type { Statistic } from "../statistic.js";
import { type Judged, type LabelledStep, labelledSteps } from "./scored.js";

const BINS = 10;

export interface ReliabilityBin {
  readonly from: number;
  readonly to: number;
  readonly steps: number;
  readonly mean_score: number;
  readonly correct: number;
}

export interface Calibration {
  /** The bins that hold a step. */
  readonly reliability: ReliabilityBin[];
  /** The gap between a bin's mean score and its share of correct steps, averaged over steps. */
  readonly ece: Statistic;
  readonly brier: Statistic;
}

export function calibration(rows: readonly Judged[]): Calibration {
  const steps = labelledSteps(rows);
  const bins = Array.from({ length: BINS }, (_, bin) =>
    steps.filter(({ score }) => Math.min(Math.floor(score * BINS), BINS - 1) === bin),
  );
  const count = total(steps, () => 1);
  const squares = total(steps, (step) => errorOf(step) ** 2);
  const gaps = bins.map((bin) => total(bin, errorOf));
  return {
    reliability: bins
      .map((bin, index) => ({
        from: index / BINS,
        to: (index + 1) / BINS,
        steps: bin.length,
        mean_score: mean(bin.map(({ score }) => score)),
        correct: mean(bin.map(({ positive }) => Number(positive))),
      }))
      .filter((bin) => bin.steps > 0),
    ece: (timesCounted) => sum(gaps.map((gap) => Math.abs(gap(timesCounted)))) / count(timesCounted),
    brier: (timesCounted) => squares(timesCounted) / count(timesCounted),
  };
}

function errorOf({ score, positive }: LabelledStep): number {
  return score - Number(positive);
}

function total(steps: readonly LabelledStep[], value: (step: LabelledStep) => number): Statistic {
  return (timesCounted) => steps.reduce((sofar, step) => sofar + timesCounted(step.row) * value(step), 0);
}
