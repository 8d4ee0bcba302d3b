import { diffWords } from "diff";
import { html, type Markup } from "./markup.js";

/** Past this many changed words a diff is slow, and the texts are shown whole, one after the other. */
const MOST_CHANGES = 1_000;

export function wordDiff(before: string, after: string): Markup {
  const runs = diffWords(before, after, { maxEditLength: MOST_CHANGES });
  if (!runs) return html`<del>${before}</del> <ins>${after}</ins>`;
  return html`${runs.map(({ added, removed, value }) =>
    added ? html`<ins>${value}</ins>` : removed ? html`<del>${value}</del>` : value,
  )}`;
}
