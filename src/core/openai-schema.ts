import { z } from "zod";
import { limitedBy } from "./limits.js";
import { SolveRequest, SolveResult } from "./solve-schema.js";

const searchFields = Object.entries(SolveRequest.omit({ stream: true }).shape).map(([name, field]) => {
  const bare = field instanceof z.ZodDefault ? field.unwrap() : field;
  return [name, field.description ? bare.optional().describe(field.description) : bare.optional()];
});

/** Without /solve's defaults, which would hide the request's own `temperature` and the `k` in its `model`. */
export const SearchOptions = z
  .strictObject(Object.fromEntries(searchFields))
  .describe("Asks for a search, with the options of /solve.") as z.ZodType<Partial<SolveRequest>>;

const shared = {
  model: z
    .string()
    .optional()
    .describe(
      "A solver or its model, else the default solver answers. It may end in `@strategy`, `@strategy:k` or `@off`.",
    ),
  stream: z.boolean().nullish().describe("Reply with OpenAI's server-sent events."),
  search: SearchOptions.nullish(),
};
const searched = { stepwise: SolveResult.optional() };

export const ChatCompletionRequest = z
  .looseObject({
    ...shared,
    messages: z.array(z.looseObject({ role: z.string() })).min(1),
    n: z.int().min(1).meta(limitedBy("k", "maximum")).nullish(),
  })
  .describe("As in OpenAI's API. Other fields go on to the solver.");
export type ChatCompletionRequest = z.infer<typeof ChatCompletionRequest>;

export const ChatCompletion = z
  .looseObject({ choices: z.array(z.looseObject({})), ...searched })
  .describe("As in OpenAI's API. After a search, `stepwise` holds its result, as /solve gives it.");

export const ResponseRequest = z
  .looseObject({ ...shared, input: z.union([z.string(), z.array(z.looseObject({}))]).optional() })
  .describe("As in OpenAI's API. Other fields go on to the solver.");
export type ResponseRequest = z.infer<typeof ResponseRequest>;

export const ResponseObject = z
  .looseObject({ output: z.array(z.looseObject({})), ...searched })
  .describe("As in OpenAI's API. After a search, `stepwise` holds its result, as /solve gives it.");

export const ModelList = z.object({
  object: z.literal("list"),
  data: z.array(
    z.object({ id: z.string(), object: z.literal("model"), created: z.int(), owned_by: z.string() }),
  ),
});
