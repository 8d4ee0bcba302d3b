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
