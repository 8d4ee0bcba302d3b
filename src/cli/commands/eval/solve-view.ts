import { counted, gain, interval, percent } from "../../../eval/format.js";
import { type NamedSolveReport, sampleTokens } from "../../../eval/solve/charts.js";
import { paragraphs, table } from "../../table.js";
import { printable } from "../../terminal.js";

export function renderSolve(report: NamedSolveReport): string {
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

export function renderEach({ reports }: { reports: readonly NamedSolveReport[] }): string {
  return paragraphs(...reports.map(renderSolve));
}
