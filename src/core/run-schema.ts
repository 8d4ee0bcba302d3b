import { z } from "zod";
import { GateReport, Lineage } from "./gate-schema.js";
import { Round } from "./round-schema.js";

export const DEFAULT_RUN_SECONDS = 300;

const Name = z.string().min(1).max(256);
const Names = z.union([Name, z.array(Name).max(64)]);
const Time = z.iso.datetime();

export const RunRequest = z.strictObject({
  prm: Name.optional().describe("A configured PRM's name. The run starts from its live version."),
  data: Names.optional().describe("Names given by --dataset. By default --data, or else generated problems."),
  gate_data: Names.optional().describe("The same, for the held-out problems. By default --gate-data."),
  generator: Name.optional().describe("`edits`, `solver`, or a name given by --named-generator."),
  seed: z.int().min(0).max(0xffff_ffff).optional().describe("Random by default."),
  promote: z.boolean().default(true).describe("Whether a candidate that passes the gate goes live."),
  max_seconds: z
    .number()
    .min(0)
    .optional()
    .describe(`Bounds play alone, and reaching it is no failure. ${DEFAULT_RUN_SECONDS} by default.`),
});
export type RunRequest = z.infer<typeof RunRequest>;

export const RunPhase = z.enum(["preparing", "installing", "playing", "exporting", "gating", "storing"]);
export type RunPhase = z.infer<typeof RunPhase>;

export const RunSummary = z.object({
  id: z.string(),
  status: z
    .enum(["queued", "running", "promoted", "passed", "rejected", "failed", "cancelled"])
    .describe("A `passed` candidate is stored, and can be activated, but did not go live."),
  phase: RunPhase.nullable().describe("Where the run is, or where it ended."),
  progress: z
    .string()
    .optional()
    .describe("How far a long phase is, such as `installing` or a slow PRM's reading."),
  reason: z.string().nullable().describe("Why it ended with nothing promoted."),
  trigger: z.enum(["request", "schedule", "feedback", "command"]),
  prm: z.string(),
  parent: z.string().nullable().describe("The version that it started from."),
  version: z.string().nullable().describe("The version that it stored."),
  data: z.array(z.string()),
  gate_data: z.array(z.string()),
  generator: z.string(),
  seed: z.int(),
  promote: z.boolean(),
  max_seconds: z.number(),
  created_at: Time,
  started_at: Time.nullable(),
  finished_at: Time.nullable(),
  error: z.object({ code: z.string(), message: z.string() }).nullable().describe("Of a `failed` run."),
});

export const Run = RunSummary.extend({
  curve: z.array(Round),
  lineage: Lineage.nullable(),
  gate: GateReport.nullable(),
});
export type Run = z.infer<typeof Run>;

export function isUnfinished({ status }: Pick<Run, "status">): boolean {
  return status === "queued" || status === "running";
}

/** The generator that makes errors by rule, and is no language model. */
export const EDITS = "edits";
/** The generator whose errors are the default solver's own. */
export const SOLVER = "solver";
export const BUILT_IN_GENERATORS: readonly string[] = [EDITS, SOLVER];
