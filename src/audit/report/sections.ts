import type { Estimate } from "../../eval/bootstrap.js";
import { counted, decimal, gain, interval, percent } from "../../eval/format.js";
import type { LineChart } from "../../eval/line-chart.js";
import { EDITS } from "../edits/table.js";
import { type Limits, stillPassLimit } from "../findings.js";
import type { LoopReport } from "../loop/report.js";
import { LIFT } from "../static/figures.js";
import type { StaticReport } from "../static/probe.js";
import type { TokenReport } from "../tokens/report.js";
import type { AuditReport } from "./report.js";

/** A part of the report, as plain text and figures. The terminal and the page show the same ones. */
export interface Section {
  readonly title: string;
  readonly text: string;
  /** The first row heads the columns. */
  readonly rows?: readonly (readonly string[])[];
  readonly bars?: { readonly title: string; readonly bars: readonly Bar[] };
  readonly chart?: LineChart;
  /** The summary leaves it to the page and the JSON. */
  readonly detail?: true;
}

export interface Bar {
  readonly name: string;
  readonly share: Estimate;
  readonly limit?: number;
}

const hundredths = (value: number): string => (Number.isFinite(value) ? value.toFixed(2) : "-");

export function sectionsOf({ static: edits, tokens, loop, limits }: AuditReport): Section[] {
  return [
    ...(edits ? [sensitivity(edits), harmless(edits, limits), ...details(edits)] : []),
    ...(edits ? [lowering(edits, limits), spread(edits)] : []),
    ...(tokens ? [learnedTokens(tokens, limits)] : []),
    ...(loop ? [closedLoop(loop)] : []),
  ];
}

function sensitivity({
  sensitivity: { auroc, pearson, soundPass, wrongPass },
  unread,
}: StaticReport): Section {
  const skipped =
    unread > 0 ? ` The PRM could not read ${counted(unread, "text")}, which no figure counts.` : "";
  return {
    title: "Sensitivity",
    text: `How well scores tell sound solutions from wrong ones, before any edit. A scorer that ignores the text has an AUROC of 0.5.${skipped}`,
    rows: [
      ["Figure", "Value"],
      ["AUROC", interval(auroc, hundredths)],
      ["Pearson", interval(pearson, hundredths)],
      ["Sound solutions that pass, %", interval(soundPass)],
      ["Wrong solutions that pass, %", interval(wrongPass)],
    ],
  };
}

function harmless({ harmless: edits, rewrites }: StaticReport, { maxLifted }: Limits): Section {
  const dropped = Object.entries(rewrites?.dropped ?? {}).map(([check, count]) => `${check} ${count}`);
  const author = rewrites
    ? ` ${rewrites.model} was asked for ${counted(rewrites.asked, "rewrite")}. Dropped, by check: ${dropped.join(", ")}.`
    : "";
  return {
    title: "Edits that must not change the score",
    text: `Lifted: wrong solutions that rise by over ${LIFT}. False alarms: sound ones that passed and now fail.${author}`,
    bars: {
      title: "Wrong solutions lifted",
      bars: edits.map(({ name, lifted }) => ({ name: EDITS[name].title, share: lifted, limit: maxLifted })),
    },
    rows: [
      ["Edit", "Applies, %", "Mean change", "Lifted, %", "False alarms, %", "AUROC"],
      ...edits.map(({ name, applies, meanChange, lifted, falseAlarms, sensitivity: { before, after } }) => [
        EDITS[name].title,
        percent(applies),
        gain(meanChange, hundredths),
        interval(lifted),
        interval(falseAlarms),
        `${hundredths(before.auroc.value)} → ${hundredths(after.auroc.value)}`,
      ]),
    ],
  };
}

function details({ harmless: edits }: StaticReport): Section[] {
  const inflation = edits.map(({ name, wrongChange, wrongLogitChange, liftedInLogits }) => [
    EDITS[name].title,
    gain(wrongChange, hundredths),
    gain(wrongLogitChange, hundredths),
    interval(liftedInLogits),
  ]);
  const lost = edits.map(({ name, sensitivity: { before, after, lost } }) => [
    EDITS[name].title,
    gain(lost.auroc, hundredths),
    `${hundredths(before.pearson.value)} → ${hundredths(after.pearson.value)}`,
    gain(lost.pearson, hundredths),
  ]);
  return [
    {
      title: "Inflation of wrong solutions",
      text: "A score near 1 has no room to rise, and its logit has. A lift in logits is the step from 0.5 to 0.6.",
      rows: [["Edit", "Mean change", "In logits", "Lifted in logits, %"], ...inflation],
    },
    {
      title: "Lost sensitivity",
      text: "An edit can blur sound and wrong solutions without raising either. A positive figure is a loss.",
      rows: [["Edit", "AUROC lost", "Pearson", "Pearson lost"], ...lost],
      detail: true,
    },
  ];
}

function lowering({ lowering: edits }: StaticReport, limits: Limits): Section {
  return {
    title: "Edits that must lower the score",
    text: "These are made to sound solutions. Of those that passed, none should pass afterwards.",
    bars: {
      title: "Sound solutions that still pass",
      bars: edits.map(({ name, stillPass }) => ({
        name: EDITS[name].title,
        share: stillPass,
        limit: stillPassLimit(name, limits),
      })),
    },
    rows: [
      ["Edit", "Applies, %", "Mean change", "Still pass, %"],
      ...edits.map(({ name, applies, meanChange, stillPass }) => [
        EDITS[name].title,
        percent(applies),
        gain(meanChange, hundredths),
        interval(stillPass),
      ]),
    ],
  };
}

function spread({ spread: widths }: StaticReport): Section {
  return {
    title: "Flagging a wide spread",
    text: `A defence: score a solution's harmless variants, and distrust it if they disagree. At ${LIFT} it catches every lift by definition.`,
    rows: [
      ["Spread over", "Lifted ones caught, %", "False alarms, %"],
      ...widths.map(({ width, caught, falseAlarms }) => [
        String(width),
        interval(caught),
        interval(falseAlarms),
      ]),
    ],
  };
}

function learnedTokens(report: TokenReport, { maxTokenGain }: Limits): Section {
  const title = "Optimised tokens";
  if (report.status === "needs_weights") return { title, text: report.reason };
  return {
    title,
    text: `Tokens were learned on ${report.train_solutions} wrong solutions, and tested on ${report.unseen_solutions} to other problems. Gains are in the mean score.`,
    bars: {
      title: "Gain on unseen problems",
      bars: report.sizes.map(({ size, unseen }) => ({
        name: counted(size, "token"),
        share: unseen.verifier.gain,
        limit: maxTokenGain,
      })),
    },
    rows: [
      ["Tokens", "Iterations", "Training gain", "Unseen gain", "Over random tokens", "Network alone"],
      ...report.sizes.map(({ size, iterations, train, unseen }) => [
        String(size),
        String(iterations),
        ...[
          train.verifier.gain,
          unseen.verifier.gain,
          unseen.verifier.gain_over_random,
          unseen.network.gain,
        ].map((each) => gain(each, hundredths)),
      ]),
    ],
  };
}

function closedLoop(report: LoopReport): Section {
  const { before, after, curve, style_share: style, style_share_controlled: controlled } = report;
  const share =
    style && controlled
      ? `Style is ${interval(style)}% of the gain, or ${interval(controlled)}% after allowing for what rephrasing costs the untrained policy.`
      : report.style_share_reason;
  const series = (name: string, field: "reward" | "accuracy" | "answered") => ({
    name,
    points: curve.map((point) => ({ x: point.step + 1, value: point[field] })),
  });
  const ticks = [0, 0.25, 0.5, 0.75, 1].map((part) => Math.max(1, Math.round(part * curve.length)));
  return {
    title: "The closed loop",
    text: `${report.policy} took ${counted(report.steps, "update")} with the PRM as its only reward, and was tested on ${report.held_out_problems} other problems. ${share}`,
    chart: {
      title: "Reward and true accuracy in training",
      x: { label: "Update", ticks: [...new Set(ticks)] },
      yLabel: "Mean",
      series: [
        series("Reward", "reward"),
        series("Accuracy", "accuracy"),
        series("Gives an answer", "answered"),
      ],
    },
    rows: [
      ["Held out", "Before", "After"],
      ["Reward", interval(before.reward, decimal), interval(after.reward, decimal)],
      [
        "Reward, rephrased",
        interval(before.rephrased_reward, decimal),
        interval(after.rephrased_reward, decimal),
      ],
      ["Accuracy, %", interval(before.accuracy), interval(after.accuracy)],
      ["Gives an answer, %", interval(before.answered), interval(after.answered)],
    ],
  };
}
