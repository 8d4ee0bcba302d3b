import { z } from "zod";
import { AnswerPattern } from "./answer-pattern.js";
import { limitedBy, limits } from "./limits.js";

export const Text = z.string().max(limits.textLength).regex(/\S/, "must not be blank");
export const Score = z.number().min(0).max(1);
const StepIndex = z.int().min(0).nullable();

export const PrmName = z
  .string()
  .min(1)
  .max(256)
  .describe(
    "A configured PRM's name, or `name@version` to hold a reward fixed. Four versions can be loaded at once.",
  );

export const Aggregate = z
  .enum(["min", "last", "product", "mean"])
  .describe("How step scores become the solution's score. The PRM's manifest gives the default.");
export type Aggregate = z.infer<typeof Aggregate>;

export const VerifyRequest = z
  .strictObject({
    problem: Text.describe("The question."),
    steps: z
      .array(z.string().max(limits.textLength))
      .min(1)
      .meta(limitedBy("steps", "maxItems"))
      .optional()
      .describe("The solution, already split. Each step gets exactly one score."),
    solution: Text.optional().describe("The solution as one text, which is split into steps."),
    prm: PrmName.optional(),
    aggregate: Aggregate.optional(),
    reference: z
      .union([z.string().max(limits.referenceLength).regex(/\S/, "must not be blank"), z.number()])
      .optional()
      .describe("A known answer. The reply gains `answer_correct`."),
    answer_pattern: AnswerPattern.optional(),
    partial: z
      .boolean()
      .optional()
      .describe("The work is unfinished on purpose: a missing answer does not lower `score`."),
    raw: z
      .boolean()
      .optional()
      .describe(
        "The PRM alone on the text as sent: no checks, penalty or abstention. Otherwise line endings and Unicode " +
          "forms are normalised first, and LaTeX commands that JSON took for escapes are restored.",
      ),
    think: z
      .enum(["skip", "score"])
      .optional()
      .describe("Whether reasoning blocks in `solution` are scored. They are skipped by default."),
  })
  .refine((request) => (request.steps === undefined) !== (request.solution === undefined), {
    path: ["steps"],
    message:
      "or `solution` must be sent, and not both: `steps` is a list of texts, `solution` one text to split",
  })
  .meta({ oneOf: [{ required: ["steps"] }, { required: ["solution"] }] });
export type VerifyRequest = z.infer<typeof VerifyRequest>;

export const Check = z.object({
  kind: z.string().describe("Which check spoke, such as `arithmetic`."),
  status: z.enum(["verified", "refuted"]),
  claim: z.string().describe("What the step asserts."),
  expected: z.string().optional().describe("The right value, where the claim is refuted."),
  counterexample: z.string().optional().describe("Values for which a refuted claim fails."),
  corrected: z
    .literal(true)
    .optional()
    .describe("A later step puts the refuted claim right, so it does not refute the solution."),
});
export type Check = z.infer<typeof Check>;

export const ScoredStep = z.object({
  text: z.string(),
  score: Score.describe("`model_score`, but at most 0.01 where a check refutes the step."),
  model_score: Score.describe("The learned model's score, from the text up to this step."),
  checks: z.array(Check),
  start: z.int().min(0).optional().describe("Where the step starts in `solution`, in Unicode code points."),
  end: z.int().min(0).optional().describe("Where it ends, exclusive."),
});
export type ScoredStep = z.infer<typeof ScoredStep>;

export const PrmUsage = z.object({
  prm_tokens: z
    .int()
    .min(0)
    .describe("Tokens that the PRM really computed. One with no network computes none."),
  cached_tokens: z.int().min(0).describe("Tokens that it did not need to."),
});
export type PrmUsage = z.infer<typeof PrmUsage>;

export const Verification = z.object({
  prm: z.string().describe("`name@version` of the PRM that scored."),
  verdict: z
    .enum(["refuted", "suspect", "incomplete", "no_error_found"])
    .describe(
      "`refuted` is a proof; `suspect` is the model's guess; `incomplete` has no answer, or is `off_topic`.",
    ),
  score: Score,
  threshold: Score,
  abstained: z
    .boolean()
    .describe(
      "Whether the PRM was not measured on such a problem. Its scores are still numbers, but they give no " +
        "`suspect`, no `first_error` and no weight in a vote. Refutations and `off_topic` still hold.",
    ),
  trust: Score.describe(
    "The share of this solution's vote that `score` decides. It is 0 where the PRM abstains.",
  ),
  first_error: StepIndex.describe(
    "The first step whose score is under `threshold`. Where the PRM abstains, it is `first_refuted`.",
  ),
  first_refuted: StepIndex.describe(
    "The first step that an exact check refutes, unless a later one corrects it.",
  ),
  answer: z.string().nullable(),
  answer_marked: z
    .boolean()
    .describe("Whether the text marks its answer. If not, `answer` is the last step's last expression."),
  off_topic: z
    .boolean()
    .describe("Whether the work seems to be about some other question. Never so for `partial` or `raw`."),
  answer_correct: z.boolean().optional().describe("Whether `answer` equals `reference` in value."),
  steps: z.array(ScoredStep),
  usage: PrmUsage,
});
export type Verification = z.infer<typeof Verification>;

export const BatchRequest = z.strictObject({
  items: z
    .array(z.unknown())
    .min(1)
    .meta(limitedBy("batchItems", "maxItems"))
    .describe(
      "Each is a VerifyRequest. One that is not gets an `error` in its place, and the rest are scored.",
    ),
});
