import { counted, gain, interval, percent } from "../../../eval/format.js";
import type { LineChart } from "../../../eval/line-chart.js";
import { METHODS, type Method } from "../../../eval/pool/accuracy.js";
import type { AtK, PoolReport } from "../../../eval/pool/report.js";
import { paragraphs, table } from "../../table.js";
import { printable } from "../../terminal.js";

type Report = PoolReport & { readonly prm: string };

const BASELINES: Partial<Record<Method, string>> = {
  one_sample: "One sample",
  vote: "Vote",
  any_right: "Any right",
};

function nameOf(method: Method): string {
  return BASELINES[method] ?? (method === "weighted_without_cap" ? "weighted, no cap" : method);
}

export function renderPool(report: Report): string {
  const { curve, biases } = report;
  const whole = curve.at(-1) as AtK;
  return paragraphs(
    `${printable(report.prm)} on ${counted(report.candidates, "candidate")} for ${counted(report.problems, "problem")}, by their ${report.aggregate} step score.\n` +
      `Brackets hold 95% intervals. Candidates with no answer: ${report.unanswered}.`,
    report.unscored > 0 &&
      `Not scored, being past the PRM's context or empty: ${counted(report.unscored, "candidate")}.\nEach still votes, with the lowest score of its draw.`,
    table([
      ["Accuracy", ...curve.map(({ k }) => `K=${k}`)],
      ...METHODS.map((method) => [
        nameOf(method),
        ...curve.map(({ accuracy }) => percent(accuracy[method].value)),
      ]),
    ]),
    table([
      [`At K=${whole.k}`, "Accuracy", "Over the vote, paired"],
      ...METHODS.map((method) => [
        nameOf(method),
        interval(whole.accuracy[method]),
        method === "vote" ? "" : gain(whole.over_vote[method]),
      ]),
    ]),
    table([
      ["Biases", "Share"],
      ["Right answers with a refuted step", interval(biases.right_but_refuted)],
      [`Right answers with a step under ${report.threshold}`, interval(biases.right_but_doubted)],
      ["Lowest score on the last step", interval(biases.lowest_on_last_step)],
      ["  by chance", interval(biases.last_step_by_chance)],
    ]),
  );
}

export function poolCharts({ prm, curve }: Report): Record<string, LineChart> {
  const x = { label: "Candidates, K", ticks: curve.map(({ k }) => k), log: true };
  return {
    accuracy: {
      title: `Accuracy against K: ${prm}`,
      x,
      yLabel: "Accuracy",
      series: METHODS.map((method) => ({
        name: nameOf(method),
        baseline: method in BASELINES,
        points: curve.map(({ k, accuracy }) => ({ x: k, value: accuracy[method].value })),
      })),
    },
    gain: {
      title: `Gain over the vote, with paired 95% intervals: ${prm}`,
      x,
      yLabel: "Accuracy less the vote's",
      series: (["weighted", "best", "vote"] as const).map((method) => ({
        name: nameOf(method),
        baseline: method === "vote",
        points: curve.map(({ k, over_vote }) => ({ x: k, ...over_vote[method] })),
      })),
    },
  };
}
