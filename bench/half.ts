/** Settings are chosen on the even rows, and figures are reported on the odd ones. */
export function half<T>(rows: readonly T[], split: "tune" | "report"): T[] {
  return rows.filter((_, at) => at % 2 === Number(split === "report"));
}
