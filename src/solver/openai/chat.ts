import type { ChatMessage, ChatOptions, ChatReply } from "../../core/chat.js";
import { addUsage, noUsage } from "../../core/solver.js";
import { chatTooLong } from "../overflow.js";
import { partThinking } from "../thinking.js";
import { inTurn } from "../waiting.js";
import { BROKE_OFF } from "./body.js";
import { costNothing, isTooLong } from "./failures.js";
import { Recovery, type Server } from "./recovery.js";
import { Reply } from "./reply.js";

/** One whole reply from a server, over as many calls as it takes. */
export async function chatWith(
  server: Server,
  messages: readonly ChatMessage[],
  options: ChatOptions,
  signal: AbortSignal,
): Promise<ChatReply> {
  const { maxTokens } = options;
  const recovery = new Recovery(server, signal);
  let usage = noUsage;
  for (;;) {
    const limit = recovery.sendsLimit ? maxTokens : undefined;
    const request = server.requests.writeChat(messages, { ...options, maxTokens: limit });
    const reply = new Reply(request);
    try {
      await inTurn(server.limit, signal, () => read(server.endpoint.chat(request, signal), reply, maxTokens));
    } catch (error) {
      signal.throwIfAborted();
      if (isTooLong(error) && !recovery.sendsLimit) throw chatTooLong(server.endpoint.describe(error));
      usage = addUsage(usage, costNothing(error) ? { ...noUsage, calls: 1 } : reply.usage(maxTokens));
      await recovery.from(error, request);
      continue;
    }
    const { text, reasoning } = partThinking(reply.content.text);
    return {
      text,
      reasoning: reply.reasoning.text + reasoning,
      cut: reply.ending !== "stop",
      ...(reply.logprobs.length > 0 && { logprobs: reply.logprobs }),
      usage: addUsage(usage, reply.usage(maxTokens)),
    };
  }
}

async function read(chunks: AsyncIterable<unknown>, reply: Reply, maxTokens: number): Promise<void> {
  for await (const chunk of chunks) {
    reply.add(chunk);
    if (!reply.ending && reply.overruns(maxTokens)) return;
  }
  if (!reply.ending) throw new Error(BROKE_OFF);
}
