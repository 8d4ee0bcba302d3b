import { z } from "zod";
import type { ResponseRequest } from "../../../core/openai-schema.js";
import type { Json } from "../../../core/solver.js";
import { BROKE_OFF } from "../../../solver/openai/body.js";
import { badReply } from "../downstream.js";
import { newId } from "./items.js";
import { type Emit, Output } from "./output.js";
import type { Memory } from "./store.js";

const text = z.string().nullish();
const count = z.int().catch(0);
const Call = z.object({
  index: z.int().nullish(),
  id: text,
  function: z.object({ name: text, arguments: text }).nullish(),
});
const Message = z.object({ content: text, refusal: text, tool_calls: z.array(Call).nullish() }).nullish();
const Usage = z.object({
  prompt_tokens: count,
  completion_tokens: count,
  prompt_tokens_details: z.object({ cached_tokens: count }).nullish(),
  completion_tokens_details: z.object({ reasoning_tokens: count }).nullish(),
});
const Chunk = z.object({
  model: text,
  choices: z.array(z.object({ delta: Message, message: Message, finish_reason: text })).nullish(),
  usage: Usage.nullish(),
  stepwise: z.unknown().optional(),
});

const INCOMPLETE = new Map([
  ["length", "max_output_tokens"],
  ["content_filter", "content_filter"],
]);

/** Turns a chat completion into a response, and tells `emit` of each event of its stream. */
export async function fromChat(
  chunks: AsyncIterable<Json>,
  request: ResponseRequest,
  memory: Memory,
  emit: Emit,
): Promise<object> {
  const begun = beginning(request);
  emit("response.created", { response: begun });
  emit("response.in_progress", { response: begun });

  const output = new Output(emit);
  let ending: string | undefined;
  let usage = Usage.parse({});
  let stepwise: unknown;
  let { model } = request;
  for await (const data of chunks) {
    const chunk = Chunk.safeParse(data).data;
    if (!chunk) throw badReply("its reply is not a chat completion");
    const { delta, message, finish_reason } = chunk.choices?.[0] ?? {};
    const { content, refusal, tool_calls } = delta ?? message ?? {};
    const said = content || refusal;
    if (said) output.addText(said);
    for (const call of tool_calls ?? []) output.addCall(message ? { ...call, index: null } : call);
    ending = finish_reason ?? (message ? "stop" : ending);
    usage = chunk.usage ?? usage;
    model = chunk.model || model;
    stepwise ??= chunk.stepwise;
  }
  if (!ending) throw badReply(BROKE_OFF);

  const reason = INCOMPLETE.get(ending);
  const status = reason ? "incomplete" : "completed";
  const ended = { status, incomplete_details: reason ? { reason } : null, output: output.finish(status) };
  const response = { ...begun, ...ended, model, usage: usageOf(usage), stepwise };
  memory.remember(request, begun.id, output.asInput());
  emit(`response.${status}`, { response });
  return response;
}

function beginning(request: ResponseRequest): { id: string } & Record<string, unknown> {
  const defaults = {
    instructions: null,
    max_output_tokens: null,
    metadata: {},
    parallel_tool_calls: true,
    temperature: null,
    text: { format: { type: "text" } },
    tool_choice: "auto",
    tools: [],
    top_p: null,
  };
  return {
    id: newId("resp"),
    object: "response",
    created_at: Math.floor(Date.now() / 1000),
    model: request.model,
    status: "in_progress",
    error: null,
    incomplete_details: null,
    output: [],
    ...Object.fromEntries(Object.entries(defaults).map(([field, value]) => [field, request[field] ?? value])),
  };
}

function usageOf(usage: z.infer<typeof Usage>): object {
  return {
    input_tokens: usage.prompt_tokens,
    input_tokens_details: usage.prompt_tokens_details ?? { cached_tokens: 0 },
    output_tokens: usage.completion_tokens,
    output_tokens_details: usage.completion_tokens_details ?? { reasoning_tokens: 0 },
    total_tokens: usage.prompt_tokens + usage.completion_tokens,
  };
}
