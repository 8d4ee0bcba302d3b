import { Stream } from "openai/streaming";
import type { Model } from "./model.js";
import type { Slots } from "./slots.js";

interface Chunk {
  readonly content: string;
  readonly tokens: number[];
  readonly stop: boolean;
}

/**
 * Relays each call to llama-server, and hangs up when the client does. Nothing is written past `sampleTokens` of a
 * solution, as its-hub limits only each step. A client that has not counted that far sees the solution end there.
 */
export function liveModel(serverUrl: string, sampleTokens: number, slots: Slots): Model {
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
  const encode = async (content: string | string[]): Promise<number[]> =>
    (await ask<{ tokens: number[] }>("/tokenize", { content })).tokens;

  return {
    async *write({ prompt: content, prefill, temperature }) {
      const { prompt } = await ask<{ prompt: string }>("/apply-template", {
        messages: [{ role: "user", content }],
      });
      // Each line break is a token, as the model writes them. Merged, they would throw it off.
      const [asked, begun] = [await encode(prompt), await encode(prefill.split(/(\n)/).filter(Boolean))];
      // One more, so that a client with the same limit sees its sample cut, and not finished.
      const n_predict = sampleTokens - begun.length + 1;
      if (n_predict < 1) return;
      const [call, path, written] = [new AbortController(), [...asked, ...begun], [] as number[]];
      const slot = slots.take(path, asked.length);
      try {
        const body = { prompt: path, n_predict, temperature, stream: true, id_slot: slot.id };
        const chunks = Stream.fromSSEResponse<Chunk>(await post("/completion", body, call.signal), call);
        for await (const { content, tokens, stop } of chunks) {
          written.push(...tokens);
          if (!stop) yield content;
        }
      } finally {
        slot.release(written);
      }
    },
  };
}
