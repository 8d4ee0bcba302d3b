import { z } from "zod";

const Count = z.int().min(0);

export const SuiteResult = z
  .object({
    name: z.string().describe("What was measured, such as `step_auroc`."),
    split: z.string().nullable().describe("The part of the data that it was measured on, or null for all."),
    live: z.number().nullable(),
    candidate: z.number().nullable(),
    difference: z
      .object({ value: z.number(), low: z.number(), high: z.number() })
      .nullable()
      .describe("The candidate's figure less the live PRM's, with its paired 95% interval over problems."),
    rule: z.string().describe("What the candidate must do."),
    verdict: z
      .enum(["passed", "failed", "skipped"])
      .describe("`skipped` where the data cannot give the figure, as when it has no sound solution."),
  })
  .describe("One comparison of the candidate with the live PRM.");
export type SuiteResult = z.infer<typeof SuiteResult>;

export const GateReport = z
  .object({
    passed: z.boolean(),
    reasons: z.array(z.string()).describe("Why the candidate was rejected. Empty if it passed."),
    live: z.string().describe("The PRM to beat, as `name@version`."),
    candidate: z.string(),
    held_out: z.object({
      source: z
        .enum(["gate_data", "data", "generated"])
        .describe("The gate data, a share of the training data, or generated problems."),
      problems: Count.describe("How many were judged: a seeded sample, if fewer than `available`."),
      available: Count,
      solutions: Count,
    }),
    suites: z.array(SuiteResult),
    seconds: z.number(),
  })
  .describe("Whether a candidate may replace the live PRM, and why.");
export type GateReport = z.infer<typeof GateReport>;

export const DataFile = z.object({ name: z.string(), sha256: z.string(), rows: Count });
export type DataFile = z.infer<typeof DataFile>;

export const Lineage = z
  .object({
    parent: z.string().describe("The PRM that training began from, as `name@version`."),
    data: z.array(DataFile),
    gate_data: z.array(DataFile),
    feedback: DataFile.nullable(),
    generated: z
      .object({ word_problems: Count, formal: Count })
      .describe("Generated solutions that were trained on: worked ones, and those that Z3 labelled."),
    dropped_problems: Count.describe("Training problems left out because the gate's set holds them."),
    settings: z.object({
      generator: z.string(),
      train_layers: Count.describe("How many of the network's top layers learned."),
      seed: z.int(),
      max_seconds: z.number(),
      device: z.string(),
    }),
    rounds: Count,
  })
  .describe("How a version was made.");
export type Lineage = z.infer<typeof Lineage>;
