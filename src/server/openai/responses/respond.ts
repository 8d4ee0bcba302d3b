import { StepwiseError } from "../../../core/errors.js";
import type { ResponseRequest } from "../../../core/openai-schema.js";
import type { ServerReply } from "../../../core/solver.js";
import { errorBody } from "../../errors.js";
import { sendEvent } from "../../event-stream.js";
import type { Exchange } from "../../route.js";
import { traceOf } from "../../trace.js";
import { withChecks } from "../checks.js";
import { complete } from "../complete.js";
import type { Downstream } from "../downstream.js";
import type { Target } from "../model.js";
import { withTokenLimit } from "../token-limit.js";
import { cannotSearch, needsServer, type Unsupported } from "../unsupported.js";
import { fromChat } from "./from-chat.js";
import { itemsOf, refers } from "./items.js";
import type { Emit } from "./output.js";
import { toChat } from "./to-chat.js";

/** Answers through chat completions, which every solver has. Only what they cannot express needs its /responses. */
export async function respond(
  sent: ResponseRequest,
  target: Target,
  downstream: Downstream,
  exchange: Exchange,
): Promise<void> {
  const { response } = exchange;
  const memory = exchange.responses.memoryOf(exchange.request.get("authorization"), exchange.limits);
  const request = { ...memory.recall(sent), model: target.model };
  traceOf(response).body = request;
  let count = 0;
  const emit: Emit = (type, fields) => {
    if (request.stream) sendEvent(response, type, { type, sequence_number: count++, ...fields });
  };
  async function deliver(reply: ServerReply): Promise<void> {
    if (reply.kind === "refusal") return downstream.send(reply);
    downstream.open(reply.headers);
    const chunks = downstream.paced(reply.kind === "stream" ? reply.chunks : [reply.body]);
    const whole = await fromChat(chunks, request, memory, emit);
    if (request.stream) response.end();
    else response.json(whole);
  }

  try {
    const translation = toChat(request);
    if ("chat" in translation)
      await complete(
        { ...translation.chat, model: target.model },
        { ...target, translated: true },
        downstream,
        deliver,
        exchange,
      );
    else await relayResponse(request, translation.unsupported, target, downstream, exchange);
  } catch (thrown) {
    const failure = exchange.signal.reason ?? thrown;
    if (!response.headersSent || !(failure instanceof StepwiseError)) throw thrown;
    // Clients differ on whether an error's fields are nested.
    traceOf(response).error = failure;
    const { error } = errorBody(failure, request);
    emit("error", { code: error.code, message: error.message, param: error.param, error });
    response.end();
  }
}

function relayResponse(
  request: ResponseRequest,
  unsupported: Unsupported,
  { solver, search }: Target,
  downstream: Downstream,
  exchange: Exchange,
): Promise<void> {
  if (typeof search === "object") throw cannotSearch(unsupported);
  const relay = solver.relay?.bind(solver);
  if (!relay) throw needsServer(unsupported);
  downstream.setMode("passthrough");
  const body = withTokenLimit(request, exchange.limits.tokens, "max_output_tokens");
  const turns = [{ content: request.instructions }, ...itemsOf(request)];
  // The checks cannot know what only the solver's server holds.
  const isPartial =
    request.previous_response_id || request.conversation || request.prompt || itemsOf(request).some(refers);
  const read = async (reply: ServerReply) =>
    downstream.send(isPartial ? reply : await withChecks(reply, turns, exchange));
  return exchange.inQueue("relay", () => relay({ path: "/responses", body }, read, exchange.signal));
}
