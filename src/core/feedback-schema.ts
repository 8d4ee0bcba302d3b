import { z } from "zod";
import { limitedBy, limits } from "./limits.js";
import { Text } from "./verify-schema.js";

export const FeedbackRequest = z
  .strictObject({
    problem: Text.describe("The question."),
    steps: z.array(z.string().max(limits.textLength)).min(1).meta(limitedBy("steps", "maxItems")),
    labels: z
      .array(z.boolean())
      .min(1)
      .meta(limitedBy("steps", "maxItems"))
      .describe("One for each step: true if it is correct."),
  })
  .refine(({ steps, labels }) => steps.length === labels.length, {
    path: ["labels"],
    message: "must hold one label for each of `steps`",
  })
  .refine(({ steps }) => steps.reduce((sum, step) => sum + step.length, 0) <= limits.textLength, {
    path: ["steps"],
    message: `must hold at most ${limits.textLength} characters in all`,
  });
export type FeedbackRequest = z.infer<typeof FeedbackRequest>;

export const FeedbackReceipt = z.object({ id: z.string(), created_at: z.iso.datetime() });
