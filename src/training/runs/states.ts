import { randomInt } from "node:crypto";
import { diskShortage } from "../../core/disk.js";
import { messageOf, StepwiseError } from "../../core/errors.js";
import type { Run } from "../../core/run-schema.js";
import { newId } from "../../data/journal.js";

export type RunPlan = Pick<
  Run,
  "trigger" | "prm" | "data" | "gate_data" | "generator" | "promote" | "max_seconds"
> & {
  readonly seed?: number;
};

export function queuedRun({ seed = randomInt(2 ** 31), ...plan }: RunPlan): Run {
  return {
    id: newId(),
    status: "queued",
    phase: null,
    reason: null,
    ...plan,
    seed,
    parent: null,
    version: null,
    created_at: new Date().toISOString(),
    started_at: null,
    finished_at: null,
    error: null,
    curve: [],
    lineage: null,
    gate: null,
  };
}

export function failure(cause: unknown): Partial<Run> {
  const known = cause instanceof StepwiseError ? cause : diskShortage(cause);
  const error = { code: known?.code ?? "internal", message: messageOf(known ?? cause) };
  return { status: "failed", reason: error.message, error };
}

export function interruption(run: Run): Partial<Run> {
  const stored = run.version
    ? ` It had stored version ${run.version}: GET /prms shows whether that is live.`
    : "";
  const message = `The run was interrupted, as the process that started it stopped. Start another.${stored}`;
  return { status: "failed", reason: message, error: { code: "interrupted", message } };
}
