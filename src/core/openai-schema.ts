import { z } from "zod";
import { limitedBy } from "./limits.js";
import { SolveRequest, SolveResult, StrategyName } from "./solve-schema.js";
import { ScoredStep, Verification } from "./verify-schema.js";

const searchFields = Object.entries(SolveRequest.omit({ stream: true }).shape).map(([name, field]) => {
  const bare = field instanceof z.ZodDefault ? field.unwrap() : field;
  return [name, field.description ? bare.optional().describe(field.description) : bare.optional()];
});

export type SearchOptions = Partial<SolveRequest> & { readonly vote_on?: readonly string[] };

const VoteOn = z
  .array(z.string().min(1).max(256))
  .min(1)
  .max(64)
  .optional()
  .describe(
    "The fields of a JSON reply, or of a tool call's arguments, that vote, as in `total` or `items.sku`. " +
      "With neither `response_format` nor `tools`, it says that the prompt asks for JSON.",
  );

/** Without /solve's defaults, which would hide the request's own `temperature` and the `k` in its `model`. */
export const SearchOptions = z
  .strictObject({ ...Object.fromEntries(searchFields), vote_on: VoteOn })
  .describe("Asks for a search, with the options of /solve.") as z.ZodType<SearchOptions>;

export type SearchChoice = SearchOptions | "off";

/** Reads `off`, `beam` or `beam:8`, as in a model's suffix and in --search. */
export function parseSearch(text: string): SearchChoice | undefined {
  if (text === "off") return text;
  const [, name, k] = /^(\w+)(?::0*([1-9]\d*))?$/.exec(text) ?? [];
  const strategy = StrategyName.safeParse(name).data;
  return strategy && { strategy, ...(k && { k: Number(k) }) };
}

export const CheckResult = z
  .object({
    verdict: z
      .enum(["refuted", "no_error_found"])
      .describe("`refuted` is a proof. No PRM has read the text."),
    first_refuted: Verification.shape.first_refuted,
    steps: z.array(ScoredStep.pick({ text: true, checks: true, start: true, end: true })),
  })
  .describe("What the exact checks found in a reply that was not searched.");
export type CheckResult = z.infer<typeof CheckResult>;

const Samples = z.int().min(1).meta(limitedBy("k", "maximum")).nullish();
const shared = {
  model: z
    .string()
    .optional()
    .describe(
      "A solver's name, or a model of the default solver. It may end in `@strategy`, `@strategy:k` or `@off`.",
    ),
  stream: z.boolean().nullish().describe("Reply with OpenAI's server-sent events."),
  search: SearchOptions.nullish(),
  n: Samples,
  best_of: Samples,
};
const stepwise = z
  .union([SolveResult, CheckResult])
  .optional()
  .describe("After a search its result, as /solve gives it. Otherwise what the exact checks found.");

export const ChatCompletionRequest = z
  .looseObject({
    ...shared,
    messages: z.array(z.looseObject({ role: z.string() })).min(1),
  })
  .describe("As in OpenAI's API. Other fields go on to the solver.");
export type ChatCompletionRequest = z.infer<typeof ChatCompletionRequest>;

export const ChatCompletion = z
  .looseObject({ choices: z.array(z.looseObject({})), stepwise })
  .describe("As in OpenAI's API.");

export const ResponseRequest = z
  .looseObject({ ...shared, input: z.union([z.string(), z.array(z.looseObject({}))]).optional() })
  .describe("As in OpenAI's API. Other fields go on to the solver.");
export type ResponseRequest = z.infer<typeof ResponseRequest>;

export const ResponseObject = z
  .looseObject({ output: z.array(z.looseObject({})), stepwise })
  .describe("As in OpenAI's API.");

export const ModelList = z.object({
  object: z.literal("list"),
  data: z.array(
    z.object({ id: z.string(), object: z.literal("model"), created: z.int(), owned_by: z.string() }),
  ),
});
