import { counted, gain, interval, percent } from "../../../eval/format.js";
import type { LineChart } from "../../../eval/line-chart.js";
import type { SolveReport } from "../../../eval/solve/report.js";
import { paragraphs, table } from "../../table.js";
import { printable } from "../../terminal.js";

export type Report = SolveReport & {
  readonly prm: string;
  readonly solver: string;
  readonly request: { readonly strategy: string; readonly k: number };
};

export function renderSolve(report: Report): string {
  const { cost, request, forms } = report;
  const [searchTokens, voteTokens] = [cost.search_tokens.toFixed(0), cost.vote_tokens.toFixed(0)];
  return paragraphs(
    `${printable(report.solver)} with ${report.prm} on ${counted(report.problems, "problem")}. Brackets hold 95% intervals.`,
    table([
      ["Method", "Accuracy", "Solver tokens", "Solutions"],
      ["One sample", interval(report.one_sample), sampleTokens(report).toFixed(0), "1.0"],
      ["Vote", interval(report.vote), voteTokens, cost.vote_samples.toFixed(1)],
      [
        `${request.strategy}, k=${request.k}`,
        interval(report.search),
        searchTokens,
        cost.search_solutions.toFixed(1),
      ],
      ["  any of its solutions", interval(report.any_right)],
      ["  over the vote, paired", gain(report.search_over_vote)],
    ]),
    forms.length > 1 &&
      table([
        ["Form of answer", "Problems", "One sample", "Vote", "Search", "Over the vote, paired"],
        ...forms.map((each) => [
          each.form,
          each.problems,
          ...[each.one_sample, each.vote, each.search].map(({ value }) => percent(value)),
          gain(each.search_over_vote),
        ]),
      ]),
    `Costs are means over problems. A search took ${cost.search_seconds.toFixed(1)} s and ${cost.prm_tokens.toFixed(0)} PRM tokens.\n` +
      `Searches with no answer: ${report.unanswered}. Cut short by a limit: ${report.cut_short}.`,
    report.unscored > 0 &&
      `Not scored, being past the PRM's context or the deadline: ${counted(report.unscored, "solution")}.`,
  );
}

export function solveCharts(report: Report): { tokens: LineChart } {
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

export function renderEach({ reports }: { reports: readonly Report[] }): string {
  return paragraphs(...reports.map(renderSolve));
}

export function chartsOfEach({ reports }: { reports: readonly Report[] }): Record<string, LineChart> {
  return Object.fromEntries(
    reports.map((report) => [`tokens-${report.request.strategy}`, solveCharts(report).tokens]),
  );
}

function sampleTokens({ cost }: Report): number {
  return cost.vote_samples > 0 ? cost.vote_tokens / cost.vote_samples : 0;
}
