export interface Series {
  readonly name: string;
  /** `low` and `high` draw a band. A point with no value is left out. */
  readonly points: readonly { x: number; value: number; low?: number; high?: number }[];
  /** A reference to read the others against, which is drawn dashed. */
  readonly baseline?: boolean;
}

export interface LineChart {
  readonly title: string;
  readonly x: { readonly label: string; readonly ticks: readonly number[]; readonly log?: boolean };
  /** Values are shares, and the axis shows them in percent. */
  readonly yLabel: string;
  readonly series: readonly Series[];
}

const [WIDTH, HEIGHT] = [780, 440];
const [LEFT, RIGHT, TOP, BOTTOM] = [64, 570, 52, 384];
/** Okabe and Ito's, which stay apart for colour-blind readers. */
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];
const DASHES = ["7 4", "2 3", "12 4 2 4"];
const MOST_MARKERS = 20;

/** A standalone SVG. */
export function drawChart({ title, x, yLabel, series }: LineChart): string {
  const warp = x.log ? Math.log : (value: number): number => value;
  const toX = scale(x.ticks.map(warp), LEFT, RIGHT);
  const yTicks = percentTicks(
    series.flatMap(({ points }) => points.flatMap((p) => [p.value, p.low, p.high])),
  );
  const toY = scale(yTicks, BOTTOM, TOP);
  const at = (across: number, share: number): [string, string] => [toX(warp(across)), toY(100 * share)];

  const lines = series.map(({ name, points: all, baseline }, index) => {
    const rank = series.slice(0, index).filter((other) => !other.baseline === !baseline).length;
    const colour = baseline ? "#555555" : COLOURS[rank % COLOURS.length];
    const dash = baseline ? ` stroke-dasharray="${DASHES[rank % DASHES.length]}"` : "";
    const stroke = `fill="none" stroke="${colour}" stroke-width="2"${dash}`;
    const points = all.filter(({ value }) => Number.isFinite(value));
    const path = points.map((point) => at(point.x, point.value));
    const banded = points.filter(({ low }) => Number.isFinite(low));
    const band = [
      ...banded.map((p) => at(p.x, p.low ?? 0)),
      ...banded.toReversed().map((p) => at(p.x, p.high ?? 0)),
    ];
    const outline = banded.length === 1 ? ` stroke="${colour}"` : "";
    const markers = path.length > MOST_MARKERS || baseline ? [] : path;
    const legendY = TOP + 8 + 22 * index;
    return [
      band.length > 0
        ? `<polygon points="${band.join(" ")}" fill="${colour}" fill-opacity="0.12"${outline}/>`
        : "",
      `<polyline points="${path.join(" ")}" ${stroke}/>`,
      ...markers.map(([cx, cy]) => `<circle cx="${cx}" cy="${cy}" r="3" fill="${colour}"/>`),
      `<path d="M${RIGHT + 18} ${legendY}h26" ${stroke}/>`,
      text(RIGHT + 52, legendY + 4, name, "start"),
    ].join("");
  });

  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${HEIGHT}" viewBox="0 0 ${WIDTH} ${HEIGHT}" font-family="sans-serif" font-size="13">`,
    `<title>${escaped(title)}</title><rect width="${WIDTH}" height="${HEIGHT}" fill="#ffffff"/>`,
    `<g font-size="15" font-weight="bold">${text(LEFT, 28, title, "start")}</g>`,
    ...yTicks.map(
      (tick) =>
        `<path d="M${LEFT} ${toY(tick)}H${RIGHT}" stroke="#e3e3e3"/>${text(LEFT - 8, Number(toY(tick)) + 4, tick, "end")}`,
    ),
    ...x.ticks.map((tick) => text(Number(toX(warp(tick))), BOTTOM + 20, tick, "middle")),
    text((LEFT + RIGHT) / 2, HEIGHT - 12, x.label, "middle"),
    `<g transform="rotate(-90)">${text(-(TOP + BOTTOM) / 2, 22, `${yLabel}, %`, "middle")}</g>`,
    ...lines,
    "</svg>\n",
  ].join("\n");
}

/** Ticks at 1, 2 and 5 times the powers of ten, just enough to hold these values, which are above 0. */
export function logTicks(values: readonly number[]): number[] {
  if (values.length === 0) return [1];
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const first = Math.floor(Math.log10(low));
  const ticks = Array.from({ length: Math.ceil(Math.log10(high)) - first + 1 }, (_, at) =>
    [1, 2, 5].map((times) => Number(`${times}e${first + at}`)),
  ).flat();
  return ticks.filter((_, at) => (ticks[at + 1] ?? Infinity) > low && (ticks[at - 1] ?? 0) < high);
}

function scale(ticks: readonly number[], from: number, to: number): (value: number) => string {
  const [low, high] = [Math.min(...ticks), Math.max(...ticks)];
  return (value) => (from + (to - from) * (high > low ? (value - low) / (high - low) : 0.5)).toFixed(1);
}

function percentTicks(shares: readonly (number | undefined)[]): number[] {
  const values = shares.flatMap((share) => (share === undefined || Number.isNaN(share) ? [] : [100 * share]));
  const [low, high] = values.length > 0 ? [Math.min(...values), Math.max(...values)] : [0, 100];
  const step = [1, 2, 5, 10].find((each) => (high - low) / each <= 8) ?? 20;
  const first = Math.floor(low / step);
  return Array.from({ length: Math.ceil(high / step) - first + 1 }, (_, index) => (first + index) * step);
}

function text(x: number, y: number, content: string | number, anchor: string): string {
  return `<text x="${x}" y="${y}" text-anchor="${anchor}" fill="#222222">${escaped(String(content))}</text>`;
}

/** Safe between tags and in a quoted attribute, in SVG and HTML. */
export function escaped(content: string): string {
  return content.replace(/(?!\n)\p{Cc}/gu, " ").replace(/[<>&"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}
