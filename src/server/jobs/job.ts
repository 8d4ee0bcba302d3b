import { z } from "zod";
import { JobState } from "../../core/job-schema.js";
import { SolveResult } from "../../core/solve-schema.js";
import { Verification } from "../../core/verify-schema.js";
import { BatchResult } from "../batch-result.js";
import { ErrorBody } from "../errors.js";

export const Job = JobState.extend({
  result: z
    .union([SolveResult, Verification, BatchResult])
    .nullable()
    .describe("Of a job that `succeeded`: what /solve, /verify or /verify/batch would have answered."),
  error: ErrorBody.shape.error.nullable().describe("Of a job that `failed`."),
});
export type Job = z.infer<typeof Job>;
