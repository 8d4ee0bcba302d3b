import { once } from "node:events";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import express, { type Response } from "express";
import { z } from "zod";
import { listen } from "../../src/server/listen.js";
import { promptFor } from "../../src/solver/prompt.js";
import { type Cost, Meter } from "./meter.js";
import type { Model } from "./model.js";
import { tokensOf } from "./replay.js";

/** Closes a reply that the model ended before any stop string. its-hub could not otherwise tell that from a step's end. */
export const END_OF_TEXT = "<|end|>";

const ChatRequest = z.object({
  messages: z.array(z.object({ role: z.string(), content: z.string() })).min(1),
  stop: z.union([z.string().transform((stop) => [stop]), z.array(z.string())]).default([]),
  max_tokens: z.int().optional(),
  max_completion_tokens: z.int().optional(),
  temperature: z.number().default(1),
  stream: z.boolean().default(false),
});
type ChatRequest = z.infer<typeof ChatRequest>;

interface Search {
  readonly meter: Meter;
  readonly tokenMs: number;
  readonly calls: Promise<void>[];
}

export interface MeteredSolver {
  /** Ends in `/v1`. */
  readonly url: string;
  /** Runs a search and counts what it draws, at `tokenMs` a token. Searches of different problems may overlap. */
  metered<T>(problem: string, tokenMs: number, search: () => Promise<T>): Promise<T & Cost>;
  close(): Promise<void>;
}

/** An OpenAI-compatible server that keeps the count of tokens itself, so that neither side is taken at its word. */
export async function startMeteredSolver(model: Model): Promise<MeteredSolver> {
  const searches = new Map<string, Search>();
  const app = express().use(express.json({ limit: "10mb" }));
  // Both sides know vLLM's way of asking for a reply to be continued.
  app.get("/v1/models", (_request, response) => {
    response.json({ data: [{ id: "metered", owned_by: "vllm" }] });
  });
  app.post("/v1/chat/completions", async ({ body }, response) => {
    const request = ChatRequest.parse(body);
    const search = searches.get(request.messages[0]?.content ?? "");
    if (!search) return void response.status(400).json({ error: { message: "No search has this prompt." } });
    const call = answer(model, request, search, response);
    search.calls.push(call);
    await call;
  });
  const { server, url } = await listen(app, "127.0.0.1", 0);

  return {
    url: `${url}/v1`,
    async metered(problem, tokenMs, run) {
      const search: Search = { meter: new Meter(), tokenMs, calls: [] };
      searches.set(promptFor(problem), search);
      const result = await run().finally(() => searches.delete(promptFor(problem)));
      // A call that the search left running is still on its bill.
      await Promise.all(search.calls);
      return { ...result, ...search.meter.cost };
    },
    async close() {
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  };
}

async function answer(model: Model, request: ChatRequest, search: Search, response: Response): Promise<void> {
  const [asked, begun, ...laterTurns] = request.messages;
  const turn = {
    prompt: asked?.content ?? "",
    prefill: begun?.content ?? "",
    temperature: request.temperature,
  };
  const limit = request.max_completion_tokens ?? request.max_tokens ?? Number.POSITIVE_INFINITY;
  const { cost, visit } = search.meter;
  const usage = { prompt_tokens: tokensOf(turn.prompt + turn.prefill).length, completion_tokens: 0 };
  cost.promptTokens += usage.prompt_tokens;
  const send = (content: string, finish_reason: string | null): void => {
    const chunk = { choices: [{ index: 0, delta: { content }, finish_reason }], usage };
    if (request.stream) response.write(`data: ${JSON.stringify(chunk)}\n\n`);
  };

  if (request.stream) response.type("text/event-stream");
  const pace = pacer(search.tokenMs);
  let [text, sent, finish_reason, hasEnded] = ["", 0, "stop", true];
  for await (const token of laterTurns.length > 0 ? [] : model.write(turn, visit)) {
    await pace();
    if (response.destroyed) break;
    cost.outputTokens++;
    usage.completion_tokens++;
    text += token;
    const { length, stopped } = beforeStop(text, request.stop);
    send(text.slice(sent, length), null);
    sent = length;
    if (stopped) [text, hasEnded] = [text.slice(0, length), false];
    else if (usage.completion_tokens >= limit && token !== "") finish_reason = "length";
    else continue;
    break;
  }
  if (hasEnded && request.stop.length > 0) text += END_OF_TEXT;
  send(text.slice(sent), finish_reason);
  const choices = [{ index: 0, message: { role: "assistant", content: text }, finish_reason }];
  if (request.stream) response.end("data: [DONE]\n\n");
  else response.json({ choices, usage });
}

/** Waits for the next token's turn. Even with no delay it yields, so that a client's leaving is noticed. */
function pacer(tokenMs: number): () => Promise<void> {
  let due = performance.now();
  return () => {
    const now = performance.now();
    due = Math.max(due + tokenMs, now);
    return due > now ? sleep(due - now) : setImmediate();
  };
}

/** How much of the text is sure to come before any stop string. */
function beforeStop(text: string, stops: readonly string[]): { length: number; stopped: boolean } {
  const found = stops.map((stop) => text.indexOf(stop)).filter((at) => at >= 0);
  if (found.length > 0) return { length: Math.min(...found), stopped: true };
  const held = Math.max(1, ...stops.map(({ length }) => length)) - 1;
  return { length: Math.max(0, text.length - held), stopped: false };
}
