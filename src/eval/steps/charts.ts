import type { LineChart } from "../line-chart.js";
import type { ScorerFigures, StepsReport } from "./report.js";
export const METRIC_TITLES = { f1: "F1", prmscore: "PRMScore" };
const TICKS = [0, 0.2, 0.4, 0.6, 0.8, 1];

export function scorersOf({ verifier, model, floor }: StepsReport): [string, ScorerFigures][] {
  return [
    ["With checks", verifier],
    ["Model alone", model],
    ["Floor", floor],
  ];
}

export function stepsCharts(report: StepsReport & { readonly prm: string }): Record<string, LineChart> {
  const metric = METRIC_TITLES[report.metric];
  const scorers = scorersOf(report);
  return {
    threshold: {
      title: `${metric} against threshold: ${report.prm}`,
      x: { label: "Threshold", ticks: TICKS },
      yLabel: metric,
      series: scorers.map(([name, figures]) => ({
        name,
        baseline: figures === report.floor,
        points: figures.tuned.curve.map(({ threshold, value }) => ({ x: threshold, value })),
      })),
    },
    reliability: {
      title: `Reliability: ${report.prm}`,
      x: { label: "Mean score of a bin", ticks: TICKS },
      yLabel: "Correct steps",
      series: [
        ...scorers.slice(0, 2).map(([name, { calibration }]) => ({
          name,
          points: calibration.reliability.map((bin) => ({ x: bin.mean_score, value: bin.correct })),
        })),
        { name: "Calibrated", baseline: true, points: [0, 1].map((x) => ({ x, value: x })) },
      ],
    },
  };
}
