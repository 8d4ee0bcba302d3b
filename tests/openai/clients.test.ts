import { createOpenAI } from "@ai-sdk/openai";
import { ChatOpenAI } from "@langchain/openai";
import { generateText, stepCountIs, streamText, tool } from "ai";
import OpenAI from "openai";
import { afterAll, beforeEach, describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { PROBLEM, RIGHT, SMALL_TALK, serveScripted, user, WEATHER, WRONG } from "./service.js";

// LangChain sends traces away if the environment tells it to.
for (const name of Object.keys(process.env))
  if (/^(LANGCHAIN|LANGSMITH|OPENAI)_/.test(name)) vi.stubEnv(name, undefined);

const service = await serveScripted({}, {}, { search: "auto", checks: true });
const strays = [];
const realFetch = fetch;
vi.stubGlobal("fetch", (input, init) => {
  const url = String(input.url ?? input);
  if (url.startsWith(service.url) || url.startsWith(service.llm.url)) return realFetch(input, init);
  strays.push(url);
  return Promise.reject(new Error(`A client called ${url}.`));
});
beforeEach(service.reset);
afterAll(async () => {
  await service.close();
  expect(strays).toEqual([]);
});

// Each app keeps the model and the key that it had before.
const [baseURL, model, apiKey] = [service.url, "gpt-4o", "sk-app"];
const OSLO = { city: "Oslo" };

describe.each([false, true])("with stream: %s", (stream) => {
  describe("openai", () => {
    const client = new OpenAI({ baseURL, apiKey });

    it("chat completions", async () => {
      const { completions } = client.chat;
      const ask = (body) =>
        stream ? completions.stream(body).finalChatCompletion() : completions.create(body);
      const searched = await ask({ model, messages: user(PROBLEM) });
      expect(searched).toMatchObject({
        choices: [{ message: { content: RIGHT } }],
        stepwise: { answer: "31" },
      });
      const called = await ask({
        model,
        messages: user("Weather?"),
        tools: [{ type: "function", function: WEATHER }],
      });
      expect(JSON.parse(called.choices[0].message.tool_calls[0].function.arguments)).toEqual(OSLO);
    });

    it("responses", async () => {
      const { responses } = client;
      const ask = (body) => (stream ? responses.stream(body).finalResponse() : responses.create(body));
      const searched = await ask({ model, input: PROBLEM });
      expect(searched).toMatchObject({
        output: [{ content: [{ text: RIGHT }] }],
        stepwise: { answer: "31" },
      });
      const called = await ask({ model, input: "Weather?", tools: [{ type: "function", ...WEATHER }] });
      expect(called.output).toMatchObject([
        { call_id: "call_1", name: "weather", arguments: '{"city": "Oslo"}' },
      ]);
    });
  });

  it.each([false, true])("LangChain, with useResponsesApi: %s", async (useResponsesApi) => {
    const llm = new ChatOpenAI({ model, apiKey, useResponsesApi, configuration: { baseURL } });
    const ask = async (runnable, prompt) =>
      stream ? join(await runnable.stream(prompt)) : runnable.invoke(prompt);
    expect((await ask(llm, PROBLEM)).text).toBe(RIGHT);
    const called = await ask(llm.bindTools([{ type: "function", function: WEATHER }]), "Weather?");
    expect(called.tool_calls).toMatchObject([{ name: "weather", args: OSLO }]);
  });

  it.each(["languageModel", "chat"])("the Vercel AI SDK's %s", async (kind) => {
    const llm = createOpenAI({ baseURL, apiKey })[kind](model);
    const ask = (options) => (stream ? streamText : generateText)({ model: llm, ...options });
    const searched = await ask({ prompt: PROBLEM });
    expect(await searched.text).toBe(RIGHT);

    const execute = vi.fn(async () => "Rain");
    const tools = { weather: tool({ inputSchema: z.object({ city: z.string() }), execute }) };
    const earlier = [...user("Hello"), ...(await searched.response).messages];
    const called = await ask({
      messages: [...earlier, ...user("Weather?")],
      tools,
      stopWhen: stepCountIs(2),
    });
    expect(await called.text).toBe(SMALL_TALK);
    expect(execute.mock.calls).toMatchObject([[OSLO, {}]]);
    const turns = service.bodies().at(-1).messages;
    expect([turns[1].content, turns.at(-1).content]).toEqual([RIGHT, "Rain"]);
  });
});

describe.each([false, true])("a reply that is only checked, with stream: %s, is read by", (stream) => {
  const model = "gpt-4o@off";
  const stepwise = { verdict: "refuted", first_refuted: 0 };

  it("openai", async () => {
    const { chat, responses } = new OpenAI({ baseURL, apiKey });
    const body = { model, messages: user(PROBLEM) };
    const completion = await (stream
      ? chat.completions.stream(body).finalChatCompletion()
      : chat.completions.create(body));
    expect(completion).toMatchObject({ choices: [{ message: { content: WRONG } }], stepwise });
    service.reset();
    const request = { model, input: PROBLEM };
    const response = await (stream ? responses.stream(request).finalResponse() : responses.create(request));
    expect(response).toMatchObject({ output: [{ content: [{ text: WRONG }] }], stepwise });
  });

  it.each([false, true])("LangChain, with useResponsesApi: %s", async (useResponsesApi) => {
    const llm = new ChatOpenAI({ model, apiKey, useResponsesApi, configuration: { baseURL } });
    expect((await (stream ? join(await llm.stream(PROBLEM)) : llm.invoke(PROBLEM))).text).toBe(WRONG);
  });

  it.each(["languageModel", "chat"])("the Vercel AI SDK's %s", async (kind) => {
    const llm = createOpenAI({ baseURL, apiKey })[kind](model);
    const reply = await (stream ? streamText : generateText)({ model: llm, prompt: PROBLEM });
    expect([await reply.text, await reply.finishReason]).toEqual([WRONG, "stop"]);
  });
});

it("openai lists the models", async () => {
  const { data } = await new OpenAI({ baseURL, apiKey }).models.list();
  expect(data[0]).toMatchObject({ id: "scripted", object: "model" });
});

async function join(chunks) {
  let whole: { concat(chunk: unknown): typeof whole } | undefined;
  for await (const chunk of chunks) whole = whole?.concat(chunk) ?? chunk;
  return whole;
}
