import { paragraphs, table } from "../../src/cli/table.js";
import { mean } from "../../src/core/numbers.js";
import { bootstrap } from "../../src/eval/bootstrap.js";
import { gain, interval, percent } from "../../src/eval/format.js";
import { drawChart } from "../../src/eval/line-chart.js";
import { measure } from "../../src/eval/statistic.js";
import { calibrationOf } from "../calibration.js";
import type { Cost } from "../metered-solver/meter.js";
import { type Arm, VOTE } from "./arms.js";
import type { Attempt } from "./attempt.js";
import { accuracyOf, gainAtEqualTokens, type Point, tokensOf } from "./equal-tokens.js";

/** An arm at one effort, on every problem. */
export interface Run {
  readonly arm: Arm;
  readonly k: number;
  readonly attempts: readonly Attempt[];
  /** It was saved by an earlier state of Stepwise's code. */
  readonly outdated: boolean;
}

/** What is held equal. A solver with a prefix cache pays about the second, and a hosted API bills the third. */
const COSTS: Record<string, (cost: Cost) => number> = {
  output: outputOf,
  "+ uncached prompt": (cost) => cost.outputTokens + cost.uncachedPromptTokens,
  "+ all prompt": (cost) => cost.outputTokens + cost.promptTokens,
};

function outputOf({ outputTokens }: Cost): number {
  return outputTokens;
}

function pointOf({ attempts }: Run, costOf = outputOf): Point {
  return attempts.map((attempt) => ({ correct: attempt.correct, tokens: costOf(attempt) }));
}

export function summary(runs: readonly Run[]): string {
  const estimate = bootstrap(runs[0]?.attempts.map((_, row) => String(row)) ?? [], 0);
  const label = ({ arm, k, outdated }: Run): string =>
    `${arm.name}, k = ${k}${outdated ? " (older code)" : ""}`;
  const baselines = [...curvesOf(runs)].filter(([{ baseline }]) => baseline);
  const gainOver = (rivals: typeof baselines, run: Run, costOf = outputOf): string => {
    const curves = rivals.map(([, curve]) => curve.map((each) => pointOf(each, costOf)));
    const statistic = gainAtEqualTokens(pointOf(run, costOf), curves);
    return statistic ? gain(estimate(statistic)) : "-";
  };

  const costs = runs.map((run) => [
    label(run),
    interval(estimate(accuracyOf(pointOf(run)))),
    ...(["outputTokens", "promptTokens", "uncachedPromptTokens", "calls"] as const).map((cost) =>
      mean(run.attempts.map((each) => each[cost])).toFixed(cost === "calls" ? 1 : 0),
    ),
    ...calibrationOf(run.attempts),
  ]);
  const ours = runs.filter(({ arm }) => !arm.baseline);
  const gains = (head: string[], cells: (run: Run) => string[]): string | false =>
    ours.length > 0 &&
    baselines.length > 0 &&
    table([["", ...head], ...ours.map((run) => [label(run), ...cells(run)])]);
  const names = baselines.map(([{ name }]) => name);
  return paragraphs(
    "Accuracy in percent with its 95% interval, the solver's tokens a problem, and the calibration of `confidence`.",
    table([["", "right", "output", "prompt", "uncached", "calls", "ECE", "Brier"], ...costs]),
    `Points gained at equal tokens over the best of ${names.join(", ")}, paired by problem. A dash: a baseline never spent that much.`,
    gains(Object.keys(COSTS), (run) =>
      Object.values(COSTS).map((costOf) => gainOver(baselines, run, costOf)),
    ),
    "The same over each, at equal output.",
    gains(names, (run) => baselines.map((rival) => gainOver([rival], run))),
    faultsOf(runs),
  );
}

export function plot(runs: readonly Run[]): string {
  const series = [...curvesOf(runs)]
    .filter(([, curve]) => curve.length > 1)
    .map(([{ name }, curve]) => ({
      name,
      baseline: name.endsWith(VOTE),
      points: curve
        .map((run) => pointOf(run))
        .map((point) => ({ x: tokensOf(point), value: measure(accuracyOf(point)) })),
    }));
  const powers = series.flatMap(({ points }) => points.map(({ x }) => Math.log2(x / 50)));
  const [low, high] = [Math.floor(Math.min(...powers)), Math.ceil(Math.max(...powers))];
  const ticks = Array.from({ length: high - low + 1 }, (_, at) => 50 * 2 ** (low + at));
  return drawChart({
    title: "Accuracy against the solver's output",
    x: { label: "Output tokens a problem, cancelled ones included", ticks, log: true },
    yLabel: "Right answers",
    series,
  });
}

/** Each baseline's curve starts from one sample, which is what any of them does at an effort of 1. */
function curvesOf(runs: readonly Run[]): Map<Arm, Run[]> {
  const one = runs.filter(({ arm, k }) => arm.name === VOTE && k === 1);
  const curves = new Map<Arm, Run[]>();
  for (const run of runs) {
    const start = run.arm.baseline && run.arm.name !== VOTE ? one : [];
    curves.set(run.arm, [...(curves.get(run.arm) ?? start), run]);
  }
  return curves;
}

function faultsOf(runs: readonly Run[]): string | false {
  const samples =
    runs.findLast(({ arm }) => arm.name === VOTE)?.attempts.flatMap(({ faults = [] }) => faults) ?? [];
  const wrong = samples.filter((fault) => fault !== null);
  const share = (...kinds: string[]): string =>
    percent(mean(wrong.map((fault) => Number(kinds.includes(fault)))));
  return (
    wrong.length > 0 &&
    `Of ${samples.length} plain samples, ${wrong.length} are wrong. Of those, ${share("slip", "slip and misreading")}% ` +
      `have an arithmetic slip, and ${share("slip")}% have no other fault, so repair alone could mend them.`
  );
}
