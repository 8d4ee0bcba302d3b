import { randomUUID } from "node:crypto";
import type { SolveResult } from "../../core/solve-schema.js";
import type { SolverUsage } from "../../core/solver.js";
import type { SolverChat } from "./plain-chat.js";

export interface Written {
  readonly text: string;
  /** It ran into a limit. */
  readonly cut: boolean;
  readonly usage: Omit<SolverUsage, "calls">;
  readonly stepwise?: SolveResult;
}

/**
 * Our own text as a server's reply, so that the routes deliver both alike. `write` may tell of the text as it grows.
 * A failure before there is any text rejects, and a later one breaks the stream. `model` is asked only once there is
 * text, as the embedded solver learns its name when it loads.
 */
export async function completionOf(
  chat: SolverChat,
  model: () => string,
  write: (onText: (text: string) => void) => Promise<Written>,
): Promise<Response> {
  const head = { id: `chatcmpl-${randomUUID()}`, created: Math.floor(Date.now() / 1000) };
  if (!chat.stream) {
    const written = await write(() => {});
    const message = { role: "assistant", content: written.text, refusal: null };
    const choices = [{ index: 0, message, logprobs: null, finish_reason: finishOf(written) }];
    const { stepwise } = written;
    return Response.json({
      ...head,
      object: "chat.completion",
      model: model(),
      choices,
      usage: usageOf(written),
      stepwise,
    });
  }

  return new Promise((resolve, reject) => {
    const stream = new ReadableStream<string>({
      async start(events) {
        const send = (fields: object) =>
          events.enqueue(
            `data: ${JSON.stringify({ ...head, object: "chat.completion.chunk", model: model(), ...fields })}\n\n`,
          );
        const choices = (delta: object, finish_reason: string | null = null) => [
          { index: 0, delta, logprobs: null, finish_reason },
        ];
        let sent: number | undefined;
        const onText = (text: string) => {
          if (sent === undefined) send({ choices: choices({ role: "assistant", content: "" }) });
          sent ??= 0;
          resolve(reply);
          if (text.length > sent) send({ choices: choices({ content: text.slice(sent) }) });
          sent = Math.max(sent, text.length);
        };
        const written = await Promise.resolve(onText)
          .then(write)
          .catch((error) => {
            reject(error);
            throw error;
          });
        onText(written.text);
        send({ choices: choices({}, finishOf(written)), stepwise: written.stepwise });
        if (Object(chat.stream_options).include_usage) send({ choices: [], usage: usageOf(written) });
        events.enqueue("data: [DONE]\n\n");
        events.close();
      },
    });
    const headers = { "content-type": "text/event-stream" };
    const reply = new Response(stream.pipeThrough(new TextEncoderStream()), { headers });
  });
}

function finishOf({ cut }: Written): string {
  return cut ? "length" : "stop";
}

function usageOf({ usage: { promptTokens, completionTokens } }: Written): object {
  return {
    prompt_tokens: promptTokens,
    completion_tokens: completionTokens,
    total_tokens: promptTokens + completionTokens,
  };
}
