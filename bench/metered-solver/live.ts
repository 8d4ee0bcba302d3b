import { Stream } from "openai/streaming";
import type { Llm } from "./llm.js";
import type { Model } from "./model.js";

/** Relays each call to llama-server, and hangs up when the client does. Nothing is shared between searches. */
export function liveModel(llm: Pick<Llm, "encode" | "decode">, serverUrl: string): Model {
  return {
    promptTokens: (turn) => llm.encode(turn).map(llm.decode),
    async *write(turn) {
      const call = new AbortController();
      const body = JSON.stringify({ prompt: llm.encode(turn), temperature: turn.temperature, stream: true });
      const reply = await fetch(new URL("/completion", serverUrl), {
        method: "POST",
        // llama-server may close a connection after a stream, just as the next call takes it up.
        headers: { connection: "close" },
        body,
        signal: call.signal,
      });
      if (!reply.ok) throw new Error(`llama-server refused a call: ${await reply.text()}`);
      const chunks = Stream.fromSSEResponse<{ content: string; stop: boolean }>(reply, call);
      for await (const { content, stop } of chunks) if (!stop) yield content;
    },
  };
}
