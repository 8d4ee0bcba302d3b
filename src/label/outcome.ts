import { z } from "zod";
import type { SolverUsage } from "../core/solver.js";

/** TRL's stepwise row, and where its labels came from. No field is ever null, which Arrow's reader handles badly. */
export const StepwiseRow = z.object({
  prompt: z.string(),
  completions: z.array(z.string()),
  labels: z.array(z.boolean()),
  source: z.enum(["formal", "rollout", "judge", "consensus"]),
  /** Formal rows' kind of problem. */
  kind: z.string().optional(),
  soft_labels: z.array(z.number()).optional(),
  /** For each step, the completions from it that ended, and those that reached the answer. */
  rollouts: z.array(z.int()).optional(),
  reached: z.array(z.int()).optional(),
});
export type StepwiseRow = z.infer<typeof StepwiseRow>;

export const DropReason = z.enum([
  "no_steps",
  "too_long",
  "sample_cut",
  "rollouts_cut",
  "no_verdict",
  "disagreed",
  "undecided",
  "repeated",
]);
export type DropReason = z.infer<typeof DropReason>;

/** Ends the work on one solution for good: it is counted, and not tried again. */
export class Dropped extends Error {
  override name = "Dropped";
  readonly reason: DropReason;

  constructor(reason: DropReason) {
    super(reason);
    this.reason = reason;
  }
}

/** What the work on one solution is given. */
export interface Meter {
  readonly spend: (model: "solver" | "judge", usage: SolverUsage) => void;
  readonly signal: AbortSignal;
}

/** Nothing is known of the steps after the first error, and TRL has no label for that, so they are left off. */
export function rowToFirstError(
  source: StepwiseRow["source"],
  { problem, steps }: { readonly problem: string; readonly steps: readonly string[] },
  firstError: number | null,
): StepwiseRow {
  const completions = steps.slice(0, firstError === null ? undefined : firstError + 1);
  return {
    prompt: problem,
    completions,
    labels: completions.map((_, index) => index !== firstError),
    source,
  };
}
