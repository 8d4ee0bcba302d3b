import { html, type Markup } from "./markup.js";

/** Past this many pairs of words, the texts are shown whole, one after the other. */
const MOST_PAIRS = 1_000_000;

type Change = "same" | "removed" | "added";

/** One text turned into another, by their longest common run of words. */
export function wordDiff(before: string, after: string): Markup {
  const runs: { change: Change; text: string }[] = [];
  for (const [change, word] of changes(wordsOf(before), wordsOf(after))) {
    const last = runs.at(-1);
    if (last?.change === change) last.text += word;
    else runs.push({ change, text: word });
  }
  return html`${runs.map(({ change, text }) =>
    change === "same" ? text : change === "removed" ? html`<del>${text}</del>` : html`<ins>${text}</ins>`,
  )}`;
}

function wordsOf(text: string): string[] {
  return text.match(/\s*\S+/g) ?? [];
}

function* changes(old: readonly string[], now: readonly string[]): Generator<[Change, string]> {
  const comparable = old.length * now.length <= MOST_PAIRS;
  const same = (i: number, j: number): boolean => comparable && old[i]?.trim() === now[j]?.trim();
  const width = now.length + 1;
  const lengths = new Uint16Array(comparable ? (old.length + 1) * width : 0);
  const common = (i: number, j: number): number => lengths[i * width + j] ?? 0;
  for (let i = old.length - 1; comparable && i >= 0; i--)
    for (let j = now.length - 1; j >= 0; j--)
      lengths[i * width + j] = same(i, j)
        ? common(i + 1, j + 1) + 1
        : Math.max(common(i + 1, j), common(i, j + 1));

  for (let i = 0, j = 0; i < old.length || j < now.length; ) {
    if (same(i, j)) {
      i++;
      yield ["same", now[j++] ?? ""];
    } else if (j === now.length || (i < old.length && common(i + 1, j) >= common(i, j + 1)))
      yield ["removed", old[i++] ?? ""];
    else yield ["added", now[j++] ?? ""];
  }
}
