import type { ErrorCode } from "../../core/errors.js";
import {
  ChatCompletion,
  ChatCompletionRequest,
  ModelList,
  ResponseObject,
  ResponseRequest,
} from "../../core/openai-schema.js";
import { complete } from "../openai/complete.js";
import { Downstream } from "../openai/downstream.js";
import { listModels, targetOf } from "../openai/model.js";
import { respond } from "../openai/responses/respond.js";
import { route } from "../route.js";

const errors: ErrorCode[] = ["not_found", "context_exceeded", "solver_unavailable", "prm_unavailable"];

export const chatCompletionsRoute = route({
  method: "post",
  path: "/v1/chat/completions",
  operationId: "createChatCompletion",
  summary: "OpenAI's chat completions, checked or searched",
  description:
    "**A relay** passes on the solver's refusal with its status, less the solver's key and any " +
    "quotation of the prompt. --limit-tokens lowers its `max_tokens`, and a stream that runs on " +
    "past its limit is ended with `length`. The reply has no `stepwise` if it has no text or is " +
    "past the limits, if only the solver holds a part of the conversation, or if the checks take " +
    "over 3 seconds.\n\n" +
    "**In a search,** `search` wins over the model's suffix and the request's own fields. " +
    "`max_tokens`, `max_completion_tokens` or `max_output_tokens` limits each sample, and each has " +
    "its own `seed`, derived from the request's. The winner keeps what its provider added, such as " +
    "`reasoning_content`. If no sample finished, the reply is the longest so far, or a 504 where " +
    "there is none. Tools that are not functions, the older `functions`, and constraints such as " +
    "`guided_json` or `grammar` cannot be searched.\n\n" +
    "**JSON and tool calls** vote by value, whatever the order of keys or calls. A sample that goes " +
    "against the schema, `tool_choice` or `parallel_tool_calls` has no vote. Schemas are read as " +
    "draft 2020-12 or draft 7, with `format` ignored and no `$ref` fetched. One that does not " +
    "compile, or takes over 2 seconds or 256 MB on a sample, is a 400. A search by steps runs as " +
    "`best_of_k`.\n\n" +
    "**Under --search,** a greedy request is never searched. A stream is held back if its last user " +
    'turn has a number, a formula, lettered options or words such as "how many", or if any turn ' +
    "asks for a marked answer. With only one number, the reply must also show working.\n\n" +
    "A comment every 15 seconds holds a stream open. If the mode is not known by the first, " +
    "`x-stepwise-mode` comes as a trailer.",
  access: "api",
  body: ChatCompletionRequest,
  reply: ChatCompletion,
  events: {},
  relays: true,
  errors,
  async handle({ search, ...body }, exchange) {
    const downstream = new Downstream(exchange, body.stream === true);
    const target = await targetOf({ model: body.model, search }, exchange);
    await complete(
      { ...body, model: target.model },
      target,
      downstream,
      (reply) => downstream.send(reply),
      exchange,
    );
    return undefined;
  },
});

export const responsesRoute = route({
  method: "post",
  path: "/v1/responses",
  operationId: "createResponse",
  summary: "OpenAI's responses, checked or searched",
  description:
    "It is checked or searched as a chat completion is. A request that is not searched goes to the " +
    "solver's own /responses, if it has that. Otherwise text, `instructions`, images by URL, " +
    "function tools, `text.format` and `reasoning.effort` are translated, and `developer` turns " +
    "become `system`. Built-in tools, files and `background` cannot be translated, and so cannot be searched.\n\n" +
    "A `reasoning` item's `encrypted_content` carries fields such as Gemini's `thought_signature`, " +
    "and is only encoded. An `item_reference` or `previous_response_id` finds only what was held " +
    "for the same `Authorization` header, and nothing is held under `store: false`.",
  access: "api",
  body: ResponseRequest,
  reply: ResponseObject,
  events: {},
  relays: true,
  errors,
  async handle({ search, ...body }, exchange) {
    const downstream = new Downstream(exchange, body.stream === true);
    await respond(body, await targetOf({ model: body.model, search }, exchange), downstream, exchange);
    return undefined;
  },
});

export const modelsRoute = route({
  method: "get",
  path: "/v1/models",
  operationId: "listModels",
  summary: "The names that `model` can take",
  access: "api",
  reply: ModelList,
  errors: ["solver_unavailable"],
  async handle(_, exchange) {
    const ids = await listModels(exchange);
    const data = ids.map((id) => ({ id, object: "model" as const, created: 0, owned_by: "stepwise" }));
    return { object: "list" as const, data };
  },
});
