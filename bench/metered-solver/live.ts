import { Stream } from "openai/streaming";
import type { Model } from "./model.js";
import { tokensOf } from "./replay.js";

/** Relays each call to llama-server, and hangs up when the client does. A prompt's tokens are an estimate. */
export function liveModel(serverUrl: string): Model {
  const post = async (path: string, body: object, signal?: AbortSignal): Promise<Response> => {
    const reply = await fetch(new URL(path, serverUrl), {
      method: "POST",
      // llama-server may close a connection after a stream, just as the next call takes it up.
      headers: { connection: "close" },
      body: JSON.stringify(body),
      signal,
    });
    if (!reply.ok) throw new Error(`llama-server refused a call: ${await reply.text()}`);
    return reply;
  };
  const ask = async <T>(path: string, body: object): Promise<T> =>
    (await (await post(path, body)).json()) as T;

  return {
    promptTokens: ({ prompt, prefill }) => [...tokensOf(prompt), ...tokensOf(prefill)],
    async *write({ prompt: content, prefill, temperature }) {
      const { prompt } = await ask<{ prompt: string }>("/apply-template", {
        messages: [{ role: "user", content }],
      });
      // Each line break is a token, as the model writes them. Merged, they would throw it off.
      const parts = [prompt, ...prefill.split(/(\n)/)].filter(Boolean);
      const { tokens } = await ask<{ tokens: number[] }>("/tokenize", { content: parts });
      const call = new AbortController();
      const reply = await post("/completion", { prompt: tokens, temperature, stream: true }, call.signal);
      const chunks = Stream.fromSSEResponse<{ content: string; stop: boolean }>(reply, call);
      for await (const { content, stop } of chunks) if (!stop) yield content;
    },
  };
}
