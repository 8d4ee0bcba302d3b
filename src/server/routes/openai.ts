import type { ErrorCode } from "../../core/errors.js";
import {
  ChatCompletion,
  ChatCompletionRequest,
  ModelList,
  ResponseObject,
  ResponseRequest,
} from "../../core/openai-schema.js";
import { answer } from "../openai/answer.js";
import { askOnce } from "../openai/ask-once.js";
import { listModels, pickModel } from "../openai/models.js";
import { Outlet } from "../openai/outlet.js";
import { respond } from "../openai/responses/respond.js";
import { readWish } from "../openai/wish.js";
import { route } from "../route.js";

const errors: ErrorCode[] = ["not_found", "context_exceeded", "solver_unavailable", "prm_unavailable"];

export const chatCompletionsRoute = route({
  method: "post",
  path: "/v1/chat/completions",
  operationId: "createChatCompletion",
  summary: "OpenAI's chat completions, with a search where it can help",
  access: "api",
  queue: "search",
  body: ChatCompletionRequest,
  reply: ChatCompletion,
  events: {},
  relays: true,
  errors,
  async handle({ search, ...body }, exchange) {
    const wish = readWish({ model: body.model, search }, exchange.limits);
    const outlet = new Outlet(exchange.response, body.stream === true);
    const { solver, model } = await pickModel(wish, exchange);
    await answer(
      {
        chat: { ...body, model },
        solver,
        wish,
        outlet,
        ask: askOnce,
        deliver: (reply) => outlet.pass(reply),
      },
      exchange,
    );
    return undefined;
  },
});

export const responsesRoute = route({
  method: "post",
  path: "/v1/responses",
  operationId: "createResponse",
  summary: "OpenAI's responses, with a search where it can help",
  access: "api",
  queue: "search",
  body: ResponseRequest,
  reply: ResponseObject,
  events: {},
  relays: true,
  errors,
  async handle({ search, ...body }, exchange) {
    const wish = readWish({ model: body.model, search }, exchange.limits);
    const outlet = new Outlet(exchange.response, body.stream === true);
    const { solver, model } = await pickModel(wish, exchange);
    await respond({ ...body, model }, { solver, wish, outlet }, exchange);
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
