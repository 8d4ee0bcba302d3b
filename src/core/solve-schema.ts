import { z } from "zod";
import { AnswerPattern } from "./answer-pattern.js";
import { limitedBy, limits } from "./limits.js";
import { STRATEGIES } from "./strategies.js";
import { Aggregate, PrmName, PrmUsage, Score, ScoredStep, Text, Verification } from "./verify-schema.js";

const Count = z.int().min(0);
const Width = z.int().min(1).meta(limitedBy("k", "maximum"));

export const StrategyName = z
  .enum(Object.keys(STRATEGIES) as (keyof typeof STRATEGIES)[])
  .describe("How solutions are searched for.");
export type StrategyName = z.infer<typeof StrategyName>;

export const SelectionRule = z
  .enum(["weighted", "best", "majority", "hmr", "wrf"])
  .describe(
    "How the winner is chosen among finished solutions: `weighted` by default, and `majority` under the " +
      "strategy of that name.",
  );
export type SelectionRule = z.infer<typeof SelectionRule>;

export const StopReason = z
  .enum(["completed", "settled", "unsettled", "samples_lost", "budget", "deadline"])
  .describe(
    "`completed`: the strategy ran to its end. `settled` and `unsettled`: it stopped early, as more samples " +
      "were unlikely to change the answer, or to settle it. `samples_lost`: most samples failed or were cut off, as `lost` counts, " +
      "or the solver stopped answering. " +
      "`budget` and `deadline`: `budget.max_tokens` or " +
      "`budget.max_seconds` cut it short.",
  );
export type StopReason = z.infer<typeof StopReason>;

export const ConfidenceModel = z
  .strictObject({
    bias: z.number(),
    backing: z.number(),
    dissent: z.number(),
    margin: z.number(),
    unjudged: z.number(),
  })
  .describe("The coefficients of the logistic model behind `confidence`, as fitted to your solver.");
export type ConfidenceModel = z.infer<typeof ConfidenceModel>;

export const SolveRequest = z.strictObject({
  problem: Text.describe("The question."),
  strategy: StrategyName.default("auto"),
  k: Width.default(8).describe(
    "Effort, the same for every strategy: about the output of k whole samples. A ceiling for `auto`.",
  ),
  budget: z
    .strictObject({
      max_tokens: z.int().min(1).optional().describe("The solver's output tokens, in all."),
      max_seconds: z.number().positive().max(86_400).optional().describe("Wall time of the search."),
    })
    .optional()
    .describe("Hard limits. When one is reached, the best finished solution is returned."),
  select: SelectionRule.optional(),
  answer_pattern: AnswerPattern.optional(),
  repair: z
    .boolean()
    .default(false)
    .describe(
      "Where a check refutes a value and knows the right one, put that in and let the solver go on from there. " +
        "`majority` never does.",
    ),
  cancel_refuted: z
    .boolean()
    .default(false)
    .describe(
      "Stop a sample soon after a refuted step. That saves tokens, and loses some right answers. `majority` never does.",
    ),
  candidates: z
    .array(z.string().max(limits.textLength))
    .min(1)
    .meta(limitedBy("k", "maxItems"))
    .optional()
    .describe("Solutions that you already have. One of them is chosen, and no solver is called."),
  stream: z
    .boolean()
    .optional()
    .describe("Reply with server-sent events: `node` as the tree grows, then `result` or `error`."),
  solver: z.string().min(1).max(256).optional().describe("A configured solver's name, or its model's."),
  prm: PrmName.optional(),
  aggregate: Aggregate.optional(),
  temperature: z
    .number()
    .min(0)
    .max(2)
    .optional()
    .describe("The solver's sampling temperature. By default, its own."),
  seed: z.int().optional().describe("Repeats a search, as far as the solver honours seeds."),
  max_sample_tokens: z
    .int()
    .min(1)
    .max(limits.sampleTokens)
    .optional()
    .describe(
      "The most output tokens in one solution, thinking included. One that is cut off there does not vote. By " +
        "default the solver's own limit holds, up to this field's maximum.",
    ),
  max_steps: z
    .int()
    .min(1)
    .meta(limitedBy("steps", "maximum"))
    .default(40)
    .describe("The greatest depth of a step search. At that depth a path is run to its end."),
  in_flight: Width.optional().describe("`auto`: the most samples that are written at once. 16 by default."),
  lead: z
    .number()
    .min(0.01)
    .max(256)
    .optional()
    .describe(
      "`auto` stops once the top answer is this many votes ahead, and one more for about every four of the " +
        "runner-up's. By default 3, and one more for each doubling of k past 32.",
    ),
  settle_on: z
    .enum(["votes", "weights"])
    .optional()
    .describe(
      "`auto`: what the lead is counted in, by default `votes`. With `weights` every sample is scored, and a doubted one counts for less.",
    ),
  score_all: z
    .boolean()
    .optional()
    .describe(
      "`auto`: score every sample as it arrives, as it does by default in a stream. Otherwise only the winner is " +
        "scored, and those whose scores could change the answer.",
    ),
  trust: Score.optional().describe(
    "The share of a vote that rests on its score, in place of the PRM's own `trust`.",
  ),
  certainty_weight: z
    .number()
    .min(0)
    .max(64)
    .optional()
    .describe(
      "`auto` and `best_of_k`: the power of the solver's certainty, from its log probabilities, in a vote's weight. 1 by default.",
    ),
  drop_weak: z
    .number()
    .min(0)
    .max(0.9)
    .optional()
    .describe(
      "`auto` drops a sample whose certainty falls among this lowest share of the earlier ones'. 0.1 by default.",
    ),
  certainty_window: z
    .int()
    .min(1)
    .max(limits.sampleTokens)
    .optional()
    .describe("A sample's certainty is the lowest mean over this many tokens in a row. 2,048 by default."),
  confidence_model: ConfidenceModel.optional(),
  beam_width: Width.optional().describe(
    "`beam` and `dvts`: paths kept at each depth, which share k new steps. A quarter of k by default, " +
      "rounded up, and never more than k.",
  ),
  branching: Width.default(2).describe("`mcts`: steps sampled each time a node is expanded."),
  exploration: z
    .number()
    .min(0)
    .max(100)
    .default(0.5)
    .describe("`mcts`: the weight of UCT's bonus for little-visited nodes. At 0 only scores count."),
  resample_temperature: z
    .number()
    .min(0.01)
    .max(100)
    .default(1)
    .describe("`particle`: divides the particles' log-weights. Lower follows the scores more closely."),
});
export type SolveRequest = z.infer<typeof SolveRequest>;

/** What an operator may set for every search that does not say otherwise. */
export const SearchDefaults = z
  .strictObject({
    ...SolveRequest.pick({
      select: true,
      in_flight: true,
      lead: true,
      settle_on: true,
      score_all: true,
      trust: true,
      certainty_weight: true,
      drop_weak: true,
      certainty_window: true,
      confidence_model: true,
      temperature: true,
      max_sample_tokens: true,
      answer_pattern: true,
    }).shape,
    strategy: StrategyName,
    k: Width,
  })
  .partial();
export type SearchDefaults = z.infer<typeof SearchDefaults>;

export const Repair = z.object({
  step: Count.describe("The index of the step that was changed."),
  claim: z.string().describe("What the solver wrote, and a check refuted."),
  expected: z.string().describe("The right value, which now stands in the step."),
});
export type Repair = z.infer<typeof Repair>;

export const SolveStep = ScoredStep.extend({
  repaired: z.literal(true).optional().describe("A check's value stands here in place of the solver's."),
});
export type SolveStep = z.infer<typeof SolveStep>;

export const SolveNode = z
  .object({
    id: z.string().describe("Unique within one search."),
    parent: z.string().nullable().describe("A node sent earlier, or null where this one starts a solution."),
    depth: Count.describe("The number of nodes above this one."),
    text: z
      .string()
      .describe("What this node adds. The texts from the top down to it join into the solution."),
    state: z
      .enum(["open", "finished", "cut", "refuted"])
      .describe(
        "`open` may get children, `finished` is a candidate, `cut` was not ended by the model, and `refuted` was " +
          "cancelled at its last step.",
      ),
    score: Score.nullable().describe("Of the whole path down to here. Null where it was not scored."),
    steps: z.array(SolveStep).describe("The scored steps that end within `text`."),
    answer: z.string().nullable().describe("The final answer of a finished node."),
    tokens: Count.describe("Solver output tokens in `text`."),
  })
  .describe("One continuation by the solver: a step in a step search, otherwise a whole solution.");
export type SolveNode = z.infer<typeof SolveNode>;

export const SolveCandidate = z.object({
  solution: z.string(),
  answer: z.string().nullable(),
  answer_marked: Verification.shape.answer_marked,
  score: Score.nullable().describe(
    "Null where it was not scored: no score could have changed the answer, or the PRM could not read it, or time ran out.",
  ),
  repairs: z.array(Repair),
  fault: z.string().optional().describe("Why its JSON or its tool call has no vote."),
  node: z.string().describe("The `id` of the node that ends it."),
});
export type SolveCandidate = z.infer<typeof SolveCandidate>;

export const Vote = z.object({
  answer: z.string().describe("One spelling of the answer."),
  count: z.int().min(1).describe("Candidates that give an answer of this value."),
  independent: z
    .number()
    .positive()
    .optional()
    .describe("Where they share steps: how many independent samples they are worth."),
});
export type Vote = z.infer<typeof Vote>;

const SolveUsage = z.object({
  solver_calls: Count,
  solver_prompt_tokens: Count,
  solver_completion_tokens: Count.describe("All output, including pruned, failed and cancelled samples."),
  solver_reasoning_tokens: Count.optional().describe(
    "The part of that which was thinking, where the server counts it.",
  ),
  ...PrmUsage.shape,
});
export type SolveUsage = z.infer<typeof SolveUsage>;

export const SolveResult = z.object({
  answer: z.string().nullable().describe("Null where no finished solution gives one."),
  explanation: z.string().optional().describe("Why `answer` is null, and what to change."),
  reasoning: z
    .string()
    .optional()
    .describe("The winner's thinking, where the solver's server sends that apart."),
  solution: z
    .string()
    .nullable()
    .describe("The winner's text, verbatim but for `repairs`. Null where none was finished."),
  steps: z.array(SolveStep).describe("The winner's steps, as /verify gives them. Empty if it has no score."),
  repairs: z.array(Repair).describe("The values that checks put right in `solution`."),
  score: Score.nullable().describe(
    "The winner's score. With none, `verdict`, `first_error` and `first_refuted` rest on the checks alone.",
  ),
  verdict: Verification.shape.verdict.nullable(),
  threshold: Score.nullable(),
  abstained: Verification.shape.abstained,
  first_error: Verification.shape.first_error,
  first_refuted: Verification.shape.first_refuted,
  confidence: Score.describe(
    "An estimate of the chance that `answer` is right, from how far independent samples agree on it and how " +
      "they score. Answers that tie share their chance.",
  ),
  strategy: StrategyName,
  select: SelectionRule.describe("The rule that chose the winner."),
  solver: z.string().nullable().describe("The solver's model. Null where `candidates` were sent."),
  prm: Verification.shape.prm,
  candidates: z.array(SolveCandidate).describe("Every finished solution; those sent to us keep their order."),
  selected: Count.nullable().describe("The winner's index in `candidates`."),
  votes: z.array(Vote).describe("The distinct answers, the commonest first."),
  lost: z
    .object({
      failed: Count.describe("The solver failed on them, even after its retries."),
      cut: Count.describe(
        "They ran into `max_sample_tokens`, the budget or the solver's context, or its server ended them.",
      ),
      finish_reasons: z
        .record(z.string(), Count)
        .optional()
        .describe(
          "Of those that were cut for another reason than `length`, such as `content_filter`: how many for each.",
        ),
      refuted: Count.describe("They were cancelled at a refuted step."),
      weak: Count.optional().describe("They were dropped as the solver's certainty fell too low."),
    })
    .describe("Samples that gave no candidate, and so why there may be fewer than k."),
  stop_reason: StopReason,
  usage: SolveUsage,
});
export type SolveResult = z.infer<typeof SolveResult>;
