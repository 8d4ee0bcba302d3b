import { describe, expect, it, onTestFinished, vi } from "vitest";
import { SolveResult, StrategyName } from "../../src/core/solve-schema.js";
import { KEEP_ALIVE_MS } from "../../src/server/event-stream.js";
import { OpenAiSolver } from "../../src/solver/openai/openai-solver.js";
import { FakeSolver, replay } from "../support/fakes.js";
import { patiently } from "../support/operations.js";
import { sendJson } from "../support/scripted-llm.js";
import {
  contentOf,
  dataOf,
  event,
  modeOf,
  PROBLEM,
  RIGHT,
  read,
  SMALL_TALK,
  SSE,
  serve,
  start,
  startStalled,
  user,
  WAYS,
  WEATHER,
  WRONG,
  withRoutes,
} from "./service.js";

const tools = [{ type: "function", function: WEATHER }];
const AUTO = { search: "auto" };

describe("a search that is asked for", () => {
  it.each(StrategyName.options)("brings the whole conversation to the solver under %s", async (strategy) => {
    const { chat, bodies, llm, verifier } = await start();
    const messages = [
      { role: "system", content: "Be brief." },
      { role: "developer", content: "Box the answer." },
      { role: "user", content: "A shop sells pens." },
      { role: "assistant", content: "Go on." },
      { role: "user", content: [{ type: "text", text: PROBLEM }] },
    ];
    const settings = { temperature: 0.3, top_p: 0.9, presence_penalty: 0.5, stop: ["END"], min_p: 0.1 };
    const reply = await chat({
      model: `scripted@${strategy}:4`,
      messages,
      ...settings,
      seed: 1,
      max_completion_tokens: 99,
    });
    const { choices, usage, stepwise, model } = await reply.json();

    expect([modeOf(reply), model]).toEqual(["search", "scripted"]);
    expect(choices).toMatchObject([
      { message: { role: "assistant", content: RIGHT }, finish_reason: "stop" },
    ]);
    expect(SolveResult.parse(stepwise)).toMatchObject({ strategy, answer: "31" });
    expect(usage.prompt_tokens).toBe(llm.stats.promptTokens);
    expect(usage.completion_tokens).toBe(stepwise.usage.solver_completion_tokens);
    expect(verifier.calls[0]).toMatchObject({
      problem: PROBLEM,
      context: messages.slice(0, 4).map(({ content }) => content),
    });
    for (const body of bodies()) {
      expect(body).toMatchObject({ model: "scripted", ...settings, seed: expect.any(Number) });
      expect(body.messages.slice(0, 5)).toEqual(messages);
      expect(body.max_tokens).toBeLessThanOrEqual(99);
    }
    expect(new Set(bodies().map(({ seed }) => seed)).size).toBe(bodies().length);
  });

  it("takes the options of /solve, and keeps them from the solver", async () => {
    const { chat, bodies, verifier } = await start();
    const { stepwise } = await (await chat({ search: { k: 3, select: "best", problem: "Pens?" } })).json();
    expect(stepwise).toMatchObject({ select: "best", usage: { solver_calls: 3 } });
    expect(verifier.calls[0]).toMatchObject({ problem: "Pens?", context: [PROBLEM] });
    expect(bodies()[0]).not.toHaveProperty("search");
  });

  it.each([
    ["A box holds 12 pens.", {}, true],
    ["Rules:\n1. Be brief.\n2. Show the 3 boxes.", {}, false],
    ["A box holds 12 pens.", { problem: "How many pens are in 3 boxes of 12?" }, false],
  ])("tells the PRM if numbers stand outside its problem: %j, %j", async (content, search, isFollowUp) => {
    const { chat, verifier } = await start();
    await chat({ messages: [{ role: "system", content }, ...user("How many are in 3 boxes?")], search });
    expect(verifier.calls[0]).toMatchObject({ isFollowUp });
  });

  it("gives the text that was cut off where no sample fits the limit", async () => {
    const { chat } = await start({ solution: RIGHT });
    const { choices } = await (await chat({ model: "@best_of_k:2", max_tokens: 8 })).json();
    expect(choices[0]).toMatchObject({
      message: { content: "3 * 12 = 36 pens.\n\n36" },
      finish_reason: "length",
    });
  });

  it.each([
    [{ model: "m@beam:0" }, "model"],
    [{ model: "m@beam:lots" }, "model"],
    [{ model: "m@off", search: {} }, "model"],
    [{ search: { width: 2 } }, "search.width"],
    [{ search: {}, temperature: 9 }, "temperature"],
    [{ search: {}, messages: user(" ") }, "problem"],
    [{ messages: [] }, "messages"],
  ])("refuses %j", async (body, param) => {
    const { chat, bodies } = await start();
    const reply = await chat(body);
    expect([reply.status, (await reply.json()).error.param, bodies()]).toEqual([400, param, []]);
  });

  it("blames the app for a field that the solver refuses, and lets it change nothing for others", async () => {
    const { chat, bodies } = await start({ dialect: "openai" });
    const reply = await chat({ search: { k: 1 }, temperature_decay: 1 });
    expect([reply.status, (await reply.json()).error.message]).toEqual([
      400,
      expect.stringContaining("temperature_decay"),
    ]);
    await chat({ search: { k: 1 }, temperature: 0.4 });
    expect(bodies().at(-1).temperature).toBe(0.4);
  });
});

describe("under --search", () => {
  it.each([false, true])("searches on from a sample with a marked answer (stream: %s)", async (stream) => {
    const { chat, llm } = await start({}, {}, AUTO);
    // With a seed no sample is cancelled, so the counts are exact.
    const reply = await chat({ seed: 1, ...(stream && { stream, stream_options: { include_usage: true } }) });
    const text = await reply.text();
    const whole = stream ? Object.assign({}, ...dataOf(text)) : JSON.parse(text);

    expect([modeOf(reply), stream ? contentOf(text) : whole.choices[0].message.content]).toEqual([
      "search",
      RIGHT,
    ]);
    expect(whole.stepwise.candidates.map(({ solution }) => solution)).toEqual([
      WRONG,
      ...Array(4).fill(RIGHT),
    ]);
    const { calls, promptTokens, completionTokens } = llm.stats;
    expect([calls, whole.usage.total_tokens]).toEqual([5, promptTokens + completionTokens]);
  });

  it.each(WAYS)(
    "takes the flag's strategy and k, lowered to the limit (%s, stream: %s)",
    async (route, stream) => {
      const { ask } = await start({ tokenDelayMs: 10 }, {}, { search: "best_of_k:16", caps: { k: 5 } });
      const stepwise = { strategy: "best_of_k", usage: { solver_calls: 5 } };
      expect(await read(await ask(route, { stream }))).toMatchObject({
        mode: "search",
        text: RIGHT,
        stepwise,
      });
      expect((await read(await ask(route, { stream, search: {} }))).stepwise).toMatchObject(stepwise);
      expect((await read(await ask(route, { stream, model: "@auto" }))).stepwise.strategy).toBe("auto");
    },
  );

  it.each(WAYS)("spends one call on a help desk's answer (%s, stream: %s)", async (route, stream) => {
    const text = "The answer is yes. Open Settings, and choose Export.";
    const { ask, llm } = await start({ solution: text }, {}, AUTO);
    const messages = [
      { role: "system", content: "We are open from 9 to 5." },
      ...user("Can I export my data?"),
    ];
    expect(await read(await ask(route, { messages, stream }))).toMatchObject({ mode: "passthrough", text });
    expect(llm.stats.calls).toBe(1);
  });

  it.each([
    ["Can I return order 1234?", "The answer is yes, within 30 days.", "passthrough"],
    ["Is the Model 15 waterproof?", "Answer: Yes, it is rated IP68.", "passthrough"],
    ["How much is shipping?", "The answer is $4.99.", "passthrough"],
    ["And with 8 trays?", "8 * 6 - 9 = 39. The answer is 39.", "search"],
    ["7 trays hold 6 rolls each. How many is that?", "The answer is 42.", "search"],
  ])("takes %j, answered by %j, for a %s", async (question, solution, mode) => {
    const { ask, llm } = await start({ solution }, {}, AUTO);
    expect(await read(await ask("chat", { messages: user(question) }))).toMatchObject({
      mode,
      text: solution,
    });
    expect(llm.stats.calls).toBe(mode === "search" ? 3 : 1);
  });

  it.each([
    { messages: user("Can I export my data?") },
    { temperature: 0 },
    { tools, messages: user("Weather?") },
  ])("streams %j before the solver has finished", async (fields) => {
    const { chat, called } = await startStalled(AUTO);
    const pending = chat({ ...fields, stream: true });
    (await called()).writeHead(200, SSE).write(event({ content: "Yes" }));
    const { value } = await (await pending).body.pipeThrough(new TextDecoderStream()).getReader().read();
    expect(contentOf(value)).toBe("Yes");
  });

  it("searches a problem that has no number, where the app asks for a boxed answer", async () => {
    const { chat } = await start({}, {}, AUTO);
    const messages = [
      { role: "system", content: "Put the answer in \\boxed{}." },
      ...user("Who is the knave?"),
    ];
    expect(modeOf(await chat({ messages, stream: true }))).toBe("search");
  });

  it.each(WAYS)(
    "gives the first reply where the search is refused (%s, stream: %s)",
    async (route, stream) => {
      const intercept = (_, { body }) => body?.messages[0].content === "Hang";
      const { ask, chat, bodies } = await start(
        { intercept },
        {},
        { ...AUTO, caps: { running: 1, queue: 0 } },
      );
      chat({ messages: user("Hang"), search: { k: 1 } }).catch(() => {});
      await expect.poll(() => bodies().length, patiently).toBe(1);
      expect(await read(await ask(route, { stream }))).toMatchObject({ mode: "passthrough", text: WRONG });
    },
  );

  it("lets the later samples think if the first did", async () => {
    const { chat, bodies } = await start({ solution: `<think>Hm.</think>\n\n${RIGHT}` }, {}, AUTO);
    await chat();
    expect(bodies().map((body) => body.chat_template_kwargs)).toEqual(Array(3).fill(undefined));
  });

  const image = { type: "image_url", image_url: { url: "data:image/png;base64,AAAA" } };
  const unsearchable = [
    { tools: [...tools, { type: "custom", custom: { name: "sql" } }] },
    { functions: [WEATHER] },
    { messages: user([{ type: "text", text: PROBLEM }, image]) },
    { messages: [...user(PROBLEM), { role: "assistant", content: "3 *" }] },
    { response_format: { type: "structural_tag" } },
    { guided_choice: ["31", "33"] },
    { n: 2 },
    { logprobs: true },
  ];
  const unsearched = [
    { messages: user("Hello") },
    { tools, messages: user("Weather?") },
    { response_format: { type: "json_object" } },
    { model: "scripted@off" },
    { temperature: 0 },
    { top_k: 1 },
    { max_tokens: 3 },
    { max_tokens: -1 },
  ];
  it.each([...unsearchable, ...unsearched])(
    "passes %j through in one call, byte for byte",
    async (fields) => {
      const { chat, bodies, llm, reset } = await start({}, {}, AUTO);
      for (const stream of [false, true]) {
        const sent = { messages: user(PROBLEM), ...fields, stream, novel: { kept: 1 } };
        reset();
        const reply = await chat(sent);
        const text = await reply.text();
        expect([modeOf(reply), bodies()]).toEqual(["passthrough", [{ ...sent, model: "scripted" }]]);
        reset();
        const direct = await fetch(`${llm.url}/chat/completions`, {
          method: "POST",
          body: JSON.stringify(sent),
        });
        expect(text).toBe(await direct.text());
      }
    },
  );

  it.each(unsearchable)("refuses to search with %j", async (fields) => {
    const { chat, bodies } = await start();
    const reply = await chat({ ...fields, model: "scripted@beam", stream: true });
    expect([reply.status, (await reply.json()).error.param, bodies()]).toEqual([
      400,
      Object.keys(fields)[0],
      [],
    ]);
  });

  it.each([{}, { stream: true }, { tools }])(
    "passes a refusal on, without the solver's key (%j)",
    async (fields) => {
      const refuse = (response) =>
        sendJson(
          response,
          429,
          { detail: "solver-key is over quota" },
          { "retry-after": "7", "set-cookie": "a=b" },
        );
      const options = { key: "solver-key", model: "scripted", dialect: "vllm" };
      const { chat, llm } = await start({ intercept: refuse }, options, {
        ...AUTO,
        keys: { api: "client-key" },
      });
      const reply = await chat(fields);
      expect([reply.status, await reply.json()]).toEqual([429, { detail: "*** is over quota" }]);
      expect([reply.headers.get("retry-after"), reply.headers.get("set-cookie")]).toEqual(["7", null]);
      expect(llm.requests.map(({ headers }) => headers.authorization)).toEqual(["Bearer solver-key"]);
    },
  );

  it("never sends the client's key, and says so when the solver is down", async () => {
    const { chat, llm } = await start();
    await chat();
    expect(JSON.stringify(llm.requests)).not.toContain("client-key");
    await llm.close();
    const reply = await chat({ tools });
    expect([reply.status, (await reply.json()).error.code]).toEqual([502, "solver_unavailable"]);
  });
});

describe("a stream", () => {
  it("passes each whole event on as it comes, and ends in an error if the solver breaks off", async () => {
    const { chat, called } = await startStalled();
    const pending = chat({ tools, stream: true });
    const call = await called();
    call.writeHead(200, SSE).write(`${event({ content: "Hi" })}data: {"cho`);
    const reader = (await pending).body.pipeThrough(new TextDecoderStream()).getReader();
    expect((await reader.read()).value).toBe(event({ content: "Hi" }));
    call.destroy();
    expect(dataOf((await reader.read()).value)).toMatchObject([{ error: { code: "solver_unavailable" } }]);
  });

  it.each([
    [{ model: "@best_of_k:1" }, "search"],
    [{ model: "@off" }, "passthrough"],
    [{}, null],
  ])("is held open while the solver is silent, and never guesses its mode (%j)", async (fields, mode) => {
    const { chat, called } = await startStalled(AUTO);
    const real = setTimeout;
    vi.useFakeTimers({ toFake: ["setTimeout", "setInterval"] });
    const fake = setTimeout;
    // Hurried on too, the clock of `fetch` times out sockets that have been collected, and throws.
    vi.stubGlobal("setTimeout", (act, ms, ...rest) => (ms === KEEP_ALIVE_MS ? fake : real)(act, ms, ...rest));
    onTestFinished(() => {
      vi.unstubAllGlobals().useRealTimers();
    });
    const pending = chat({ ...fields, stream: true });
    const call = await called();
    vi.advanceTimersByTime(2 * KEEP_ALIVE_MS);
    const reply = await pending;
    call.writeHead(200, SSE).end(event({ content: SMALL_TALK }, "stop"));
    const text = await reply.text();
    expect(text).toMatch(/^(: keep-alive\n\n){2}data:/);
    expect([modeOf(reply), contentOf(text)]).toEqual([mode, SMALL_TALK]);
  });
});

it.each([{}, { tools }, { search: { k: 1 } }])(
  "hangs up on the solver when the client leaves (%j)",
  async (fields) => {
    const { chat, called } = await startStalled(AUTO);
    const client = new AbortController();
    const pending = chat(fields, { signal: client.signal });
    const call = await called();
    client.abort();
    await expect(pending).rejects.toThrow();
    await vi.waitFor(() => expect(call.destroyed).toBe(true), 10_000);
  },
);

describe("model", () => {
  const listing = (response, { path }) =>
    path === "/v1/models" && sendJson(response, 200, { data: [{ id: "first" }, { id: "org/m@2024" }] });

  it.each([
    ["org/m@2024", undefined, "org/m@2024"],
    ["org/m@2024@best_of_k:1", undefined, "org/m@2024"],
    ["gpt-4o", undefined, "gpt-4o"],
    ["gpt-4o@best_of_k:1", "first", "first"],
    [undefined, undefined, "first"],
    ["org/m@2024", "first", "first"],
  ])("%s, with --solver-model %s, is sent as %s", async (model, configured, sent) => {
    const { chat, bodies } = await start({ intercept: listing }, { model: configured });
    await chat({ model, messages: user("Hello") });
    expect(bodies().map((body) => body.model)).toEqual([sent]);
  });

  it.each(WAYS)(
    "gets the solver's 404 where it has no such model (%s, stream: %s)",
    async (route, stream) => {
      const error = { message: "The model `gpt-4o` does not exist.", code: "model_not_found" };
      const intercept = (response, request) =>
        listing(response, request) || (request.body.model === "gpt-4o" && sendJson(response, 404, { error }));
      const { ask } = await start({ intercept });
      const [relayed, searched] = [
        await ask(route, { model: "gpt-4o", stream }),
        await ask(route, { model: "gpt-4o@auto", stream }),
      ];
      expect([relayed.status, await relayed.json()]).toEqual([404, { error }]);
      expect([searched.status, (await searched.json()).error]).toMatchObject([
        404,
        { param: "model", message: expect.stringContaining("`gpt-4o` does not exist") },
      ]);
    },
  );

  it("picks a solver by its name, as GET /v1/models lists it", async () => {
    const [{ solver, bodies: toFirst }, { llm, bodies }] = [
      await start({ intercept: listing }),
      await start(),
    ];
    const fast = new OpenAiSolver({ url: llm.url, dialect: "auto" });
    const { chat, url } = withRoutes(await serve({ all: [solver, fast], names: new Map([[fast, "fast"]]) }));
    const ids = (await (await fetch(`${url}/models`)).json()).data.map(({ id }) => id);
    expect(ids.slice(0, 3)).toEqual(["first", "fast", "org/m@2024"]);
    expect(ids).toContain("fast@off");
    await chat({ model: "fast@off" });
    await chat({ search: { solver: "fast", k: 1 } });
    expect([toFirst(), bodies().map(({ model }) => model)]).toEqual([[], ["scripted", "scripted"]]);
    expect((await chat({ search: { solver: "slow" } })).status).toBe(404);
  });
});

it("chats and searches with a solver that is no server, and refuses the rest", async () => {
  const solver = new FakeSolver(replay(SMALL_TALK, WRONG, RIGHT));
  const { chat } = withRoutes(await serve({ all: [solver] }, AUTO));
  const talk = await chat({ stream: true });
  expect([modeOf(talk), contentOf(await talk.text()), solver.samples]).toEqual([
    "passthrough",
    SMALL_TALK,
    1,
  ]);
  expect(await (await chat()).json()).toMatchObject({ model: "fake-solver", stepwise: { answer: "31" } });
  const refused = await chat({ tools, stream: true });
  expect([refused.status, (await refused.json()).error.message]).toEqual([
    400,
    expect.stringContaining("--solver-url"),
  ]);
});
