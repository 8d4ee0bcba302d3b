import type { Span } from "./blocks.js";

/** The `$…$` formulas of a text, with their dollars. Prices ("$5 and $3") are not formulas. */
export function findInlineMath(text: string): Span[] {
  const spans: Span[] = [];
  let start: number | null = null;
  for (const { 0: token, index } of text.matchAll(/\\[\\$]|\$\$?/g)) {
    if (token !== "$") continue;
    if (start !== null && isFormula(text.slice(start + 1, index), text.charAt(index + 1))) {
      spans.push({ start, end: index + 1 });
      start = null;
    } else {
      start = index;
    }
  }
  return spans;
}

function isFormula(inner: string, next: string): boolean {
  if (/\n[ \t]*\r?\n/.test(inner)) return false;
  if (!/^ ?\.?\d/.test(inner)) return true;
  // After a price, a dollar with a space before it and none after opens a formula, or another price.
  if (/\d/.test(next) || (inner.endsWith(" ") && /[^\s$.,;:)]/.test(next))) return false;
  return inner.includes("\\") || !/\b[a-z]{2,20}[.,]? [a-z]{2}/i.test(inner);
}
