import { StepwiseError } from "../../../core/errors.js";
import type { ResponseRequest } from "../../../core/openai-schema.js";
import { errorBody } from "../../errors.js";
import { sendEvent } from "../../event-stream.js";
import type { Exchange } from "../../route.js";
import { traceOf } from "../../trace.js";
import { answer, type Question } from "../answer.js";
import { askOnce } from "../ask-once.js";
import { hold } from "../first-sample.js";
import { cannotSearch, needsServer } from "../obstacles.js";
import { fromChat } from "./from-chat.js";
import type { Emit } from "./output.js";
import { toChat } from "./to-chat.js";

/** Answers through chat completions, which every solver has. Only what they cannot express needs its /responses. */
export async function respond(
  sent: ResponseRequest & { readonly model: string },
  { solver, wish, outlet }: Pick<Question, "solver" | "wish" | "outlet">,
  exchange: Exchange,
): Promise<void> {
  const { response, signal } = exchange;
  const memory = exchange.responses.memoryOf(exchange.request.get("authorization"), exchange.limits);
  const request = { ...memory.recall(sent), model: sent.model };
  traceOf(response).body = request;
  let count = 0;
  const emit: Emit = (type, fields) => {
    if (request.stream) sendEvent(response, type, { type, sequence_number: count++, ...fields });
  };
  async function deliver(reply: Response): Promise<void> {
    if (!reply.ok) return outlet.pass(reply);
    outlet.open();
    const whole = await fromChat(reply, request, memory, emit);
    if (request.stream) response.end();
    else response.json(whole);
  }

  try {
    const translation = toChat(request);
    if ("chat" in translation) {
      const chat = { ...translation.chat, model: request.model };
      return await answer({ chat, solver, wish, outlet, ask: askWithEitherLimit, deliver }, exchange);
    }
    if (typeof wish.search === "object") throw cannotSearch(translation.obstacle);
    if (!solver.relay) throw needsServer(translation.obstacle);
    outlet.setMode("passthrough");
    await solver.relay({ path: "/responses", body: request }, (reply) => outlet.pass(reply), signal);
  } catch (failure) {
    if (!response.headersSent || !(failure instanceof StepwiseError)) throw failure;
    // Clients differ on whether an error's fields are nested.
    traceOf(response).error = failure;
    const { error } = errorBody(failure, request);
    emit("error", { code: error.code, message: error.message, param: error.param, error });
    response.end();
  }
}

/** `max_output_tokens` became `max_tokens`, which all servers read, but which OpenAI refuses for some models. */
const askWithEitherLimit: typeof askOnce = async (solver, chat, read, signal) => {
  const outcome = await askOnce(
    solver,
    chat,
    async (reply) => (reply.ok ? { result: await read(reply) } : { refusal: await hold(reply) }),
    signal,
  );
  if (!outcome.refusal) return outcome.result;
  const { max_tokens: limit, ...rest } = chat;
  const renames =
    limit !== undefined && /use .?max_completion_tokens/i.test(await outcome.refusal.clone().text());
  return renames
    ? askOnce(solver, { ...rest, max_completion_tokens: limit }, read, signal)
    : read(outcome.refusal);
};
