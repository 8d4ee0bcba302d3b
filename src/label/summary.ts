import { addUsage, noUsage } from "../core/solver.js";
import type { Doubt } from "./doubt.js";
import type { DropReason, StepwiseRow } from "./outcome.js";
import type { Pass } from "./pass.js";

/** Of all runs on the file so far. Each solution is kept, dropped, failed or not yet begun. */
export interface Summary {
  readonly solutions: number;
  readonly kept: number;
  readonly dropped: Partial<Record<DropReason, number>>;
  readonly failed: number;
  readonly not_begun: number;
  readonly steps: { readonly correct: number; readonly wrong: number };
  readonly usage: Readonly<Record<string, number>>;
}

export function summarise(
  solutions: number,
  keys: readonly string[],
  rows: readonly StepwiseRow[],
  doubts: Pass<Doubt>,
  labels: Pass<StepwiseRow>,
): Summary {
  // A solution that has only been scored is not yet begun.
  const entries = keys.flatMap(
    (key) =>
      labels.entries.get(key) ?? (doubts.entries.get(key)?.value ? [] : (doubts.entries.get(key) ?? [])),
  ) as { value?: unknown; dropped?: DropReason }[];
  const dropped: Summary["dropped"] = {};
  for (const { dropped: reason } of entries) if (reason) dropped[reason] = (dropped[reason] ?? 0) + 1;
  const repeated = solutions - keys.length + entries.filter(({ value }) => value).length - rows.length;
  if (repeated > 0) dropped.repeated = repeated;

  const spent = [...doubts.entries.values(), ...labels.entries.values()].map((entry) => entry.spent);
  const usage = (["solver", "judge"] as const).flatMap((model) => {
    const total = spent.map((each) => each[model]).reduce(addUsage, noUsage);
    return [
      [`${model}_calls`, total.calls],
      [`${model}_prompt_tokens`, total.promptTokens],
      [`${model}_completion_tokens`, total.completionTokens],
    ];
  });
  const marks = rows.flatMap((row) => row.labels);
  const correct = marks.filter(Boolean).length;
  return {
    solutions,
    kept: rows.length,
    dropped,
    failed: entries.filter((entry) => !entry.value && !entry.dropped).length,
    not_begun: keys.length - entries.length,
    steps: { correct, wrong: marks.length - correct },
    usage: Object.fromEntries(usage),
  };
}
