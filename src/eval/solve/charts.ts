import type { LineChart } from "../line-chart.js";
import type { SolveReport } from "./report.js";
export type NamedSolveReport = SolveReport & {
  readonly prm: string;
  readonly solver: string;
  readonly request: { readonly strategy: string; readonly k: number };
};

export function solveCharts(report: NamedSolveReport): { tokens: LineChart } {
  const { cost, request } = report;
  const start = { x: sampleTokens(report), ...report.one_sample };
  const most = Math.max(cost.search_tokens, cost.vote_tokens, 10);
  const step = 10 ** Math.floor(Math.log10(most)) / 2;
  const spacing = most / step > 8 ? 2 * step : step;
  const ticks = Array.from({ length: Math.ceil(most / spacing) + 1 }, (_, index) => index * spacing);
  return {
    tokens: {
      title: `From one sample to the whole budget: ${report.solver}`,
      x: { label: "Solver tokens a problem", ticks },
      yLabel: "Accuracy",
      series: [
        {
          name: `${request.strategy}, k=${request.k}`,
          points: [start, { x: cost.search_tokens, ...report.search }],
        },
        { name: "Vote", points: [start, { x: cost.vote_tokens, ...report.vote }] },
      ],
    },
  };
}

export function chartsOfEach({
  reports,
}: {
  reports: readonly NamedSolveReport[];
}): Record<string, LineChart> {
  return Object.fromEntries(
    reports.map((report) => [`tokens-${report.request.strategy}`, solveCharts(report).tokens]),
  );
}

export function sampleTokens({ cost }: NamedSolveReport): number {
  return cost.vote_samples > 0 ? cost.vote_tokens / cost.vote_samples : 0;
}
