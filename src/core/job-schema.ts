import { z } from "zod";
import { limitedBy } from "./limits.js";
import { SolveRequest } from "./solve-schema.js";
import { BatchRequest, VerifyRequest } from "./verify-schema.js";

const Time = z.iso.datetime();

export const JobRequest = z.discriminatedUnion(
  "type",
  [
    z.strictObject({ type: z.literal("solve"), request: SolveRequest.omit({ stream: true }) }),
    z.strictObject({ type: z.literal("verify"), request: VerifyRequest }),
    z.strictObject({
      type: z.literal("verify_batch"),
      // Nobody is there to see a bad item's error until the job ends, so it is refused now.
      request: BatchRequest.extend({
        items: z.array(VerifyRequest).min(1).meta(limitedBy("batchItems", "maxItems")),
      }),
    }),
  ],
  {
    error: ({ code }) =>
      code === "invalid_union" ? "must be one of: solve, verify, verify_batch" : undefined,
  },
);
export type JobRequest = z.infer<typeof JobRequest>;

export const IdempotencyKey = z
  .string()
  .regex(/^[ -~]{1,255}$/, "must be 1 to 255 printable ASCII characters, such as a UUID")
  .describe("Sent again with the same request, it gives the same job, for as long as that is kept.");

/** A job, but for its `result` and `error`. */
export const JobState = z.object({
  id: z.string(),
  type: z.enum(["solve", "verify", "verify_batch"]),
  status: z
    .enum(["queued", "running", "succeeded", "failed", "cancelled"])
    .describe("A job that is to be tried again is `queued`. The last three never change."),
  attempts: z.int().min(0).describe("How often a worker has begun it."),
  created_at: Time,
  started_at: Time.nullable().describe("Of the first attempt."),
  finished_at: Time.nullable(),
  expires_at: Time.nullable().describe("When a finished job, and its idempotency key, are forgotten."),
});
export type JobState = z.infer<typeof JobState>;
