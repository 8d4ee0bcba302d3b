import { CURVE_NAMES } from "../../../eval/calibrate/charts.js";
import { type Goal, isDefault } from "../../../eval/calibrate/goal.js";
import { type Calibration, LEAST_PROBLEMS, type Point } from "../../../eval/calibrate/report.js";
import { counted, decimal, gain, interval, percent } from "../../../eval/format.js";
import { paragraphs, table } from "../../table.js";
import { printable } from "../../terminal.js";

export interface Report extends Calibration {
  /** Null for a pool that was given. */
  readonly solver: string | null;
  readonly prm: string;
}

export function renderCalibration(report: Report): string {
  const { k, curves, chosen, problems, fitted } = report;
  const row = (name: string, { accuracy, over_vote, tokens, wait }: Point): string[] => [
    name,
    interval(accuracy),
    gain(over_vote),
    interval(tokens, (count) => count.toFixed(0)),
    interval(wait, (time) => time.toFixed(time < 10 ? 2 : 1)),
  ];
  const rows = (["vote", "weighted", "auto"] as const).flatMap((name) =>
    curves[name].map((point) =>
      row(point.settings.k === 1 ? "One sample" : `${CURVE_NAMES[name]}, k=${point.settings.k}`, point),
    ),
  );
  const { confidence_model, ...settings } = chosen.settings;
  const split = fitted
    ? `Fitted on ${counted(problems.fitted, "problem")}, and measured here on ${problems.reported} others`
    : `Measured on ${counted(problems.reported, "problem")}`;
  const { shipped, fitted: own } = fitted?.confidence ?? {};
  return paragraphs(
    `${printable(report.solver ?? "The pool")} with ${report.prm}. ${split}. Costs are means, and brackets hold 95% intervals.`,
    table([
      ["Method", "Accuracy", `Over a vote of ${k}`, "Output tokens", `Wait, ${report.wait_unit}`],
      ...rows,
      ...(fitted ? [row("Chosen", chosen)] : []),
    ]),
    `Chosen: ${Object.entries(settings)
      .map(([name, value]) => `${name} ${value}`)
      .join(", ")}.`,
    fitted !== undefined && weighingOf(fitted, chosen),
    confidence_model !== undefined &&
      own !== undefined &&
      shipped !== undefined &&
      `Fitted, \`confidence\` has a calibration error of ${decimal(own.ece)} and a Brier score of ${decimal(own.brier)}. ` +
        `As shipped, it has ${decimal(shipped.ece)} and ${decimal(shipped.brier)}.`,
    verdictOf(report),
  );
}

function weighingOf({ plain_vote, weights }: NonNullable<Report["fitted"]>, chosen: Point): string {
  if (plain_vote)
    return `Neither the PRM's scores nor the solver's certainty clearly help on these problems, so they get no weight. ${chosen.settings.strategy === "majority" ? "A plain vote is best." : "A plain vote is best, with less say for the samples that a check refutes."}`;
  const measured = `At k=${weights.k} the fitted weights gain ${gain(weights.gain)} points over a plain vote`;
  if (chosen.settings.strategy === "majority") return `${measured}, but a plain vote is best for this goal.`;
  return weights.gain.low > 0 ? `${measured}.` : `${measured}, so a plain vote may be as good.`;
}

export function verdictOf({ verdict, goal, k, chosen, curves, problems, wait_unit }: Report): string {
  const share = chosen.tokens.value / (curves.vote.at(-1)?.tokens.value ?? Number.NaN);
  const wait = `${chosen.wait.value.toFixed(1)} ${wait_unit}`;
  const result = `${percent(chosen.accuracy.value)}% right, for ${percent(share)}% of the tokens of a vote of ${k} and a wait of ${wait}`;
  const wanted = `the goal (${describe(goal, k)})`;
  return {
    reached: `These settings reach ${wanted}: ${result}.`,
    unsure: `${problems.reported} held-out problems are too few to tell whether these settings reach ${wanted}. They gave ${result}. Four times as many would halve the intervals.`,
    missed: `These settings met ${wanted} where they were fitted, but miss it on the held-out problems: ${result}. Fit them on more problems.`,
    unreachable: `No settings reach ${wanted} with up to ${k} samples. These come nearest: ${result}. Ease the goal, or try a higher --k, a stronger solver or another PRM.`,
    too_few: `The problems are too few to tell what is best, so these are the shipped settings. Give at least ${LEAST_PROBLEMS}, and 200 if you can.`,
  }[verdict];
}

function describe(goal: Goal, k: number): string {
  if (isDefault(goal)) return `within a point of a vote of ${k}`;
  const { accuracy, tokens, seconds } = goal;
  const parts = [
    accuracy && `${percent(accuracy)}% right`,
    tokens && `at most ${tokens} tokens`,
    seconds && `at most ${seconds} s`,
  ];
  return parts.filter(Boolean).join(", ");
}
