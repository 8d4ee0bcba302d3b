import { printable, styled } from "./terminal.js";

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

export function paragraphs(...parts: readonly (string | false)[]): string {
  return parts.filter(Boolean).join("\n\n");
}
