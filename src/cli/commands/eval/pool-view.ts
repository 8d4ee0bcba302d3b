import { counted, gain, interval, percent } from "../../../eval/format.js";
import { METHODS } from "../../../eval/pool/accuracy.js";
import { methodTitle } from "../../../eval/pool/charts.js";
import type { AtK, PoolReport } from "../../../eval/pool/report.js";
import { paragraphs, table } from "../../table.js";
import { printable } from "../../terminal.js";

type Report = PoolReport & { readonly prm: string };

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
        methodTitle(method),
        ...curve.map(({ accuracy }) => percent(accuracy[method].value)),
      ]),
    ]),
    table([
      [`At K=${whole.k}`, "Accuracy", "Over the vote, paired"],
      ...METHODS.map((method) => [
        methodTitle(method),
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
