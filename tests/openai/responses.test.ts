import { expect, it, onTestFinished } from "vitest";
import { limits } from "../../src/core/limits.js";
import { sendJson } from "../support/scripted-llm.js";
import { dataOf, PROBLEM, RIGHT, SMALL_TALK, serveScripted, WEATHER } from "./service.js";

async function start(script = {}, store = {}) {
  const service = await serveScripted(script, {}, { store, search: "auto" });
  onTestFinished(service.close);
  const send = (body) => service.post("/responses", { model: "scripted", ...body });
  return { ...service, send, respond: async (body) => (await send(body)).json() };
}

it("searches, with the instructions and the limit in every sample", async () => {
  const { respond, bodies, llm } = await start();
  const input = [{ role: "user", content: [{ type: "input_text", text: PROBLEM }] }];
  const response = await respond({
    instructions: "Be brief.",
    input,
    max_output_tokens: 99,
    top_p: 0.5,
    search: { seed: 1 },
  });
  expect(response).toMatchObject({
    status: "completed",
    output: [{ content: [{ type: "output_text", text: RIGHT }] }],
    usage: { input_tokens: llm.stats.promptTokens, output_tokens: llm.stats.completionTokens },
    stepwise: { answer: "31" },
  });
  const messages = [
    { role: "system", content: "Be brief." },
    { role: "user", content: PROBLEM },
  ];
  expect(bodies()).toMatchObject(Array(5).fill({ messages, max_tokens: 99, top_p: 0.5 }));
});

it("says the same to a solver that has only chat completions", async () => {
  const { respond, bodies } = await start();
  const call = { name: "weather", arguments: "{}" };
  await respond({
    input: [
      { role: "developer", content: "Hello" },
      { role: "user", content: [{ type: "input_image", image_url: "data:,x", detail: "low" }] },
      { type: "function_call", call_id: "a", ...call },
      { type: "function_call", call_id: "b", ...call },
      { type: "function_call_output", call_id: "a", output: "Rain" },
    ],
    tools: [{ type: "function", ...WEATHER, strict: null }],
    tool_choice: { type: "function", name: "weather" },
    text: { format: { type: "json_schema", name: "report", schema: {} } },
    reasoning: { effort: "low" },
    store: false,
    novel: 1,
  });
  expect(bodies()).toEqual([
    {
      model: "scripted",
      messages: [
        { role: "system", content: "Hello" },
        { role: "user", content: [{ type: "image_url", image_url: { url: "data:,x", detail: "low" } }] },
        {
          role: "assistant",
          content: null,
          tool_calls: ["a", "b"].map((id) => ({ id, type: "function", function: call })),
        },
        { role: "tool", tool_call_id: "a", content: "Rain" },
      ],
      tools: [{ type: "function", function: WEATHER }],
      tool_choice: { type: "function", function: { name: "weather" } },
      response_format: { type: "json_schema", json_schema: { name: "report", schema: {} } },
      reasoning_effort: "low",
      novel: 1,
    },
  ]);
});

it("passes what it cannot translate to the solver's own route, and will not search it", async () => {
  const { send, bodies } = await start({
    hasResponses: true,
    intercept: (response, { path }) => path === "/v1/responses" && sendJson(response, 200, { id: "theirs" }),
  });
  const request = { model: "scripted", input: PROBLEM, tools: [{ type: "web_search" }] };
  const reply = await send(request);
  expect([reply.headers.get("x-stepwise-mode"), await reply.json()]).toEqual([
    "passthrough",
    { id: "theirs" },
  ]);
  const refused = await send({ ...request, search: {} });
  expect([refused.status, (await refused.json()).error.param, bodies()]).toEqual([400, "tools", [request]]);
});

it("goes on from its own earlier responses, unless it was told not to store them", async () => {
  const { respond, bodies } = await start({}, { conversations: true });
  const { id, output } = await respond({ input: "Hello" });
  const turns = ["Hello", SMALL_TALK, "Again"];
  await respond({ previous_response_id: id, input: "Again" });
  const reference = { type: "item_reference", id: output[0].id };
  await respond({
    input: [{ role: "user", content: "Hello" }, reference, { role: "user", content: "Again" }],
  });
  expect(bodies().map(({ messages }) => messages.map(({ content }) => content))).toEqual([
    ["Hello"],
    turns,
    turns,
  ]);

  const unstored = await respond({ input: "Hello", store: false });
  const { error } = await respond({ previous_response_id: unstored.id, input: "Again" });
  expect(error).toMatchObject({ code: "not_found", param: "previous_response_id" });
});

it("holds no prompt unless the operator opts in", async () => {
  const { respond, bodies } = await start();
  const { id } = await respond({ input: "Hello", store: true });
  const chained = await respond({ previous_response_id: id, input: "Again" });
  const referred = await respond({ input: [{ type: "item_reference", id }] });
  expect(chained.error.message).toContain("--store-responses");
  expect([chained.error.code, referred.error.code, bodies().length]).toEqual(["not_found", "not_found", 1]);
});

it("gives no caller what it holds for another", async () => {
  const { respond, post } = await start({}, { conversations: true });
  const { id, output } = await respond({ input: "Hello" });
  const headers = { "content-type": "application/json", authorization: "Bearer another-key" };
  for (const body of [{ previous_response_id: id, input: "Again" }, { input: [{ id: output[0].id }] }])
    expect((await post("/responses", body, { headers })).status).toBe(404);
});

it("refuses references that add up to more than a body may hold", async () => {
  const { respond, send, bodies } = await start({}, { conversations: true });
  const length = 2 ** 14;
  const { id } = await respond({ input: "Hello".padEnd(length, " there") });
  const reply = await send({ input: Array(limits.bodyBytes / length).fill({ id }) });
  expect([reply.status, bodies().length]).toEqual([413, 1]);
});

it("sends `parallel_tool_calls` only beside tools, as chat completions refuse it alone", async () => {
  const { respond, bodies } = await start();
  for (const tools of [[], [{ type: "function", ...WEATHER }]])
    await respond({ input: "Hello", tools, parallel_tool_calls: false });
  expect(bodies().map((body) => body.parallel_tool_calls)).toEqual([undefined, false]);
});

it("ends as incomplete at the limit, under whichever name the solver takes for it", async () => {
  const { send } = await start({ dialect: "openai" });
  const events = dataOf(await (await send({ input: "Hello", max_output_tokens: 2, stream: true })).text());
  expect(events.map((event) => event.sequence_number)).toEqual([...events.keys()]);
  expect(events.at(-1)).toMatchObject({
    type: "response.incomplete",
    response: { incomplete_details: { reason: "max_output_tokens" }, usage: { output_tokens: 2 } },
  });
});

it("gives a refusal its status, and a failure in a stream an event", async () => {
  const refusal = { error: { message: "Busy" } };
  const { send } = await start({
    intercept: (response, { body }) => body && sendJson(response, 503, refusal),
  });
  const reply = await send({ input: PROBLEM, stream: true });
  expect([reply.status, await reply.json()]).toEqual([503, refusal]);
  const events = dataOf(await (await send({ input: PROBLEM, stream: true, search: {} })).text());
  expect(events).toMatchObject([{ type: "error", code: "solver_unavailable" }]);
});
