import { applyEdit, HARMLESS } from "../../audit/edits/table.js";
import type { Random } from "../../core/random.js";
import type { LabelledSolution } from "../../data/labelled.js";
import { prepare } from "../../prm/prepare.js";

/** A solution up to one step, and the same with that step in another style. Only that step has a label. */
export type Restyled = readonly [LabelledSolution, LabelledSolution];

/**
 * Makes one of the audit's harmless edits to step `at`. The steps before it stay as they are, so they are read once.
 * Null where no edit changes what the PRM is shown.
 */
export function restyled(
  solution: LabelledSolution,
  at: number,
  plain: boolean,
  random: Random,
): Restyled | null {
  const { problem, steps, labels } = solution;
  const endingIn = (ending: readonly string[]): LabelledSolution => {
    const all = [...steps.slice(0, at), ...ending];
    return {
      problem,
      steps: all,
      labels: all.map((_, index) => (index === all.length - 1 ? (labels[at] ?? null) : null)),
    };
  };
  const shown = (each: LabelledSolution): string => prepare(each, { plain }).shown.join("\0");
  const original = endingIn(steps.slice(at, at + 1));
  for (const edit of random.shuffled(HARMLESS)) {
    // With phrases that the audit never uses, so that it still measures more than memory.
    const variant = applyEdit(edit, solution, { wording: "training", random, peers: [] });
    if (!variant) continue;
    const end = variant.origins.indexOf(at);
    const start = variant.origins[end - 1] === null ? end - 1 : end;
    const other = endingIn(variant.steps.slice(start, end + 1));
    if (shown(other) !== shown(original)) return [original, other];
  }
  return null;
}
