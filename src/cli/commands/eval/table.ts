import type { Estimate } from "../../../eval/bootstrap.js";
import { printable, styled } from "../../terminal.js";

const NONE = "-";

/** The first row heads the columns. Names go to the left, and figures to the right. */
export function table(rows: readonly (readonly (string | number)[])[]): string {
  const cells = rows.map((row) => row.map((cell) => printable(String(cell)).replace(/[\n\t]/g, " ")));
  const widths = (cells[0] ?? []).map((_, at) => Math.max(...cells.map((row) => row[at]?.length ?? 0)));
  const [head = "", ...body] = cells.map((row) =>
    widths
      .map((width, at) => (row[at] ?? "")[at === 0 ? "padEnd" : "padStart"](width))
      .join("   ")
      .trimEnd(),
  );
  return [styled("bold", head), styled("dim", "─".repeat(head.length)), ...body].join("\n");
}

export function percent(share: number): string {
  return Number.isFinite(share) ? (100 * share).toFixed(1) : NONE;
}

export function decimal(value: number): string {
  return Number.isFinite(value) ? value.toFixed(3) : NONE;
}

export function interval({ value, low, high }: Estimate, format = percent): string {
  return Number.isFinite(value + low) ? `${format(value)} [${format(low)}, ${format(high)}]` : format(value);
}

/** A difference, with its sign. */
export function gain(estimate: Estimate, format = percent): string {
  return interval(estimate, (value) =>
    Number.isFinite(value) ? `${value < 0 ? "-" : "+"}${format(Math.abs(value))}` : NONE,
  );
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function paragraphs(...parts: readonly (string | false)[]): string {
  return parts.filter(Boolean).join("\n\n");
}
