import type { Round } from "../../src/core/round-schema.js";
import { h, svg } from "../shared/dom.js";

type Lines = Readonly<Record<string, (round: Round) => number>>;

const CHARTS: Readonly<Record<string, Lines>> = {
  "The game, as shares": {
    "PRM fooled": (round) => round.fooled,
    "Attempts wrong": (round) => round.wrong,
    "Sound steps passed": (round) => round.sound_passed,
  },
  "The PRM’s loss": { "Cross-entropy": (round) => round.prm.cross_entropy },
  "Drift, as KL": { Generator: (round) => round.generator.kl, PRM: (round) => round.prm.kl },
};
const [LEFT, RIGHT, TOP, BOTTOM] = [44, 292, 10, 140];

const short = (value: number): string => String(Number(value.toPrecision(2)));

export function curves(rounds: readonly Round[]): HTMLElement {
  const charts = Object.entries(CHARTS).map(([title, lines]) => chart(title, lines, rounds));
  return h("div", { class: "charts" }, charts);
}

function chart(title: string, lines: Lines, rounds: readonly Round[]): HTMLElement {
  const series = Object.entries(lines).map(([name, read]) => ({ name, values: rounds.map(read) }));
  const all = series.flatMap(({ values }) => values);
  const [low, high] = [roundOut(Math.min(0, ...all)), roundOut(Math.max(0, ...all)) || 1];
  const x = (index: number): number => LEFT + ((RIGHT - LEFT) * index) / Math.max(1, rounds.length - 1);
  const y = (value: number): number => BOTTOM - ((BOTTOM - TOP) * (value - low)) / (high - low);

  const grid = [low, (low + high) / 2, high].map((tick) => [
    svg("path", { class: "grid", d: `M${LEFT} ${y(tick)}H${RIGHT}` }),
    svg("text", { x: LEFT - 7, y: y(tick) + 4, "text-anchor": "end" }, short(tick)),
  ]);
  const drawn = series.map(({ values }, rank) =>
    svg(
      "g",
      { class: `series-${rank}` },
      svg("polyline", { points: values.map((value, index) => `${x(index)},${y(value)}`).join(" ") }),
      svg("circle", { cx: x(values.length - 1), cy: y(values.at(-1) ?? 0), r: 3 }),
    ),
  );
  const axis = [
    svg("text", { x: LEFT, y: BOTTOM + 17 }, "round 1"),
    rounds.length > 1 && svg("text", { x: RIGHT, y: BOTTOM + 17, "text-anchor": "end" }, `${rounds.length}`),
  ];
  // The legend gives each line's ends, and so stands in for the picture to a screen reader.
  const legend = series.map(({ name, values }, rank) =>
    h(
      "li",
      { class: `series-${rank}` },
      `${name} `,
      h("span", {}, `${short(values[0] ?? 0)} to ${short(values.at(-1) ?? 0)}`),
    ),
  );
  const picture = svg("svg", { viewBox: "0 0 300 162", "aria-hidden": "true" }, grid, axis, drawn);
  return h("figure", {}, h("figcaption", {}, title), picture, h("ul", {}, legend));
}

/** The next round number away from 0. */
function roundOut(value: number): number {
  if (value === 0) return 0;
  const unit = 10 ** Math.floor(Math.log10(Math.abs(value)));
  return Math.sign(value) * Math.ceil(Math.abs(value) / unit) * unit;
}
