import { mean } from "../../src/core/numbers.js";
import { gain, percent } from "../../src/eval/format.js";
import { drawChart, type Series } from "../../src/eval/line-chart.js";
import { difference, meanOf, measure, type Statistic } from "../../src/eval/statistic.js";
import type { EvidenceHead } from "../../src/prm/evidence-head.js";
import { BASELINE, type Run } from "./arms.js";
import type { Measure } from "./measures.js";

type Runs = ReadonlyMap<string, readonly Run[]>;

const UNTRAINED = "no further training";
const SMOOTHING = 5;

/** Markdown: each arm's mean over seeds with the seeds' range, and paired intervals over problems. */
export function summary(measures: readonly Measure[], base: EvidenceHead | undefined, runs: Runs): string {
  const heads = new Map(
    [...runs].map(([arm, each]) => [arm, each.map(({ checkpoints }) => checkpoints.at(-1)?.head)]),
  );
  const columns = measures.map((column) => {
    const bySeed = new Map(
      [[UNTRAINED, [base]] as const, ...heads].map(([arm, each]) => [arm, each.map(column.of)]),
    );
    const of = (arm: string): Statistic => meanOf(bySeed.get(arm) ?? []);
    const figure = (arm: string): string => {
      const values = (bySeed.get(arm) ?? []).map(measure);
      const range = `${percent(Math.min(...values))}–${percent(Math.max(...values))}`;
      return percent(mean(values)) + (values.length > 1 ? ` (${range})` : "");
    };
    const gap = (arm: string, other: string): string => gain(column.estimate(difference(of(arm), of(other))));
    const others = [...bySeed.keys()].filter((arm) => arm !== "full game");
    return new Map([
      ...[...bySeed.keys()].map((arm) => [arm, figure(arm)] as const),
      ...others.map((arm) => [`full game over ${arm}`, gap("full game", arm)] as const),
    ]);
  });
  const rows = [...(columns[0]?.keys() ?? [])].map((label) => [
    label,
    ...columns.map((column) => column.get(label)),
  ]);
  const header = ["", ...measures.map(({ name }) => name)];
  return [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** Lines are means over seeds, and bands their range. */
export function curves(
  measures: readonly Measure[],
  base: EvidenceHead | undefined,
  runs: Runs,
): Record<string, string> {
  const [unseen] = measures as [Measure];
  const marks = [0, ...([...runs.values()][0]?.[0]?.checkpoints.map(({ rounds }) => rounds) ?? [])];
  const chart = (
    title: string,
    yLabel: string,
    xs: readonly number[],
    value: (run: Run, x: number) => number,
  ): string => {
    const series = [...runs].map(([name, seeds]): Series => {
      const points = xs.map((x) => {
        const values = seeds.map((run) => value(run, x));
        return { x, value: mean(values), low: Math.min(...values), high: Math.max(...values) };
      });
      return { name, points, baseline: name === BASELINE };
    });
    return drawChart({ title, x: { label: "Rounds", ticks: marks }, yLabel, series });
  };
  const windows = Array.from({ length: (marks.at(-1) ?? 0) / SMOOTHING }, (_, at) => (at + 1) * SMOOTHING);
  return {
    "game-unseen": chart(
      "Kinds of error that the generator never makes",
      "Step AUROC",
      marks,
      ({ checkpoints }, x) =>
        measure(unseen.of(checkpoints.find(({ rounds }) => rounds === x)?.head ?? base)),
    ),
    "game-fooled": chart(
      "Attempts that fool the PRM as it learns",
      "Wrong, and passed",
      windows,
      ({ rounds }, x) => mean(rounds.slice(x - SMOOTHING, x).map(({ fooled }) => fooled)),
    ),
  };
}
