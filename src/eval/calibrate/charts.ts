import { type LineChart, logTicks } from "../line-chart.js";
import type { Calibration, Point } from "./report.js";

export const CURVE_NAMES = { vote: "Plain vote", weighted: "Weighted vote", auto: "auto, as shipped" };

export function calibrationCharts({
  curves,
  chosen,
  wait_unit,
}: Calibration): Record<"tokens" | "waiting", LineChart> {
  const named: [string, Point[]][] = [
    [CURVE_NAMES.vote, curves.vote],
    [CURVE_NAMES.weighted, curves.weighted],
    [CURVE_NAMES.auto, curves.auto],
    ["Chosen", [chosen]],
  ];
  const against = (cost: "tokens" | "wait", title: string, label: string): LineChart => {
    const series = named.map(([name, points]) => ({
      name,
      baseline: name === CURVE_NAMES.vote,
      points: points.map((point) => ({ x: point[cost].value, ...point.accuracy })).filter(({ x }) => x > 0),
    }));
    const ticks = logTicks(series.flatMap(({ points }) => points.map(({ x }) => x)));
    return { title, x: { label, ticks, log: true }, yLabel: "Accuracy", series };
  };
  return {
    tokens: against("tokens", "Accuracy against tokens", "Output tokens a problem, cancelled ones included"),
    waiting: against("wait", "Accuracy against waiting", `Wait for a problem, in ${wait_unit}`),
  };
}
