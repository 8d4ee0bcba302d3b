import type { LineChart } from "../line-chart.js";
import { METHODS, type Method } from "./accuracy.js";
import type { PoolReport } from "./report.js";

const BASELINES: Partial<Record<Method, string>> = {
  one_sample: "One sample",
  vote: "Vote",
  any_right: "Any right",
};

export function methodTitle(method: Method): string {
  return BASELINES[method] ?? (method === "weighted_without_cap" ? "weighted, no cap" : method);
}

export function poolCharts({ prm, curve }: PoolReport & { readonly prm: string }): Record<string, LineChart> {
  const x = { label: "Candidates, K", ticks: curve.map(({ k }) => k), log: true };
  return {
    accuracy: {
      title: `Accuracy against K: ${prm}`,
      x,
      yLabel: "Accuracy",
      series: METHODS.map((method) => ({
        name: methodTitle(method),
        baseline: method in BASELINES,
        points: curve.map(({ k, accuracy }) => ({ x: k, value: accuracy[method].value })),
      })),
    },
    gain: {
      title: `Gain over the vote, with paired 95% intervals: ${prm}`,
      x,
      yLabel: "Accuracy less the vote's",
      series: (["weighted", "best", "vote"] as const).map((method) => ({
        name: methodTitle(method),
        baseline: method === "vote",
        points: curve.map(({ k, over_vote }) => ({ x: k, ...over_vote[method] })),
      })),
    },
  };
}
