import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, describe, expect, it, vi } from "vitest";
import { Endpoint } from "../../src/solver/openai/endpoint.js";
import { OpenAiSolver } from "../../src/solver/openai/openai-solver.js";
import { sendJson } from "../support/scripted-llm.js";
import { drive, root, scripted, solution } from "./helpers.js";

/** Answers the first `times` completions with `fail`. */
function failing(times, fail) {
  let left = times;
  return (response, { body }) => {
    if (!body || left-- <= 0) return false;
    fail(response);
    return true;
  };
}
const status = (code, headers?) => (response) =>
  sendJson(response, code, { error: { message: "No luck" } }, headers);
const event = (data) => `data: ${JSON.stringify(data)}\n\n`;
const twoWords = ["Half", " way"].map((content) => event({ choices: [{ delta: { content } }] })).join("");
const stream = (response) => response.writeHead(200, { "content-type": "text/event-stream" });

afterEach(() => vi.unstubAllEnvs());

describe("a solver that fails", () => {
  it("is named, without its credentials, when it is down", async () => {
    const { llm } = await scripted();
    await llm.close();
    const url = `${llm.url.replace("//", "//ann:hunter2@")}?token=sesame`;
    const error = await drive(new OpenAiSolver({ url, dialect: "auto" }))
      .one(root)
      .catch((error) => error);
    expect(error.code).toBe("solver_unavailable");
    expect(error.message).toContain(llm.url);
    expect(error.message).toMatch(/ECONNREFUSED.*--solver-url/);
    expect(error.message).not.toMatch(/hunter2|sesame/);
  });

  it.each([
    [401, 1, "--solver-key"],
    [404, 1, "--solver-model"],
    [400, 1, "--solver-dialect"],
    [307, 1, "Redirects"],
    [429, 3, "--solver-concurrency"],
    [500, 3, "logs"],
  ])("with %i is called %i times, and the remedy has %s", async (code, calls, remedy) => {
    const { one, usage } = await scripted({
      intercept: failing(9, status(code, { "retry-after": "0", location: "/v1/x" })),
    });
    await expect(one(root)).rejects.toThrow(new RegExp(`${code} No luck.*${remedy}`));
    expect(usage).toEqual({ calls, promptTokens: 0, completionTokens: 0 });
  });

  it("does not hold a caller with Retry-After: 3600", async () => {
    const { one, usage } = await scripted({ intercept: failing(1, status(429, { "retry-after": "3600" })) });
    await expect(one(root)).rejects.toMatchObject({ code: "solver_unavailable" });
    expect(usage.calls).toBe(1);
  });

  it("costs only the samples that it hits", async () => {
    const { start } = await scripted({ intercept: failing(1, status(400)) });
    const results = await Promise.allSettled(start(root, { n: 3 }));
    expect(results.map((result) => result.status).sort()).toEqual(["fulfilled", "fulfilled", "rejected"]);
  });

  it.each([
    [
      "is dropped",
      (response) => stream(response).write(twoWords, () => setTimeout(() => response.destroy(), 100)),
    ],
    ["ends early", (response) => stream(response).end(twoWords)],
    ["holds bad JSON", (response) => stream(response).end(`${twoWords}data: {"cho\n\n`)],
    [
      "holds an error",
      (response) => stream(response).end(twoWords + event({ error: { message: "Out of memory" } })),
    ],
    [
      "is given up",
      (response) => stream(response).end(twoWords + event({ choices: [{ finish_reason: "abort" }] })),
    ],
  ])("is asked again, for the tokens that are left, if its stream %s", async (_, fail) => {
    const { one, usage, bodies, llm } = await scripted({ intercept: failing(1, fail) });
    expect(await one(root, { maxTokens: 100 })).toMatchObject({ text: solution, state: "finished" });
    expect(bodies().map((body) => body.max_tokens)).toEqual([100, 98]);
    expect(usage.completionTokens).toBe(llm.stats.completionTokens + 2);
  });

  it.each([
    ["a web page", (response) => response.writeHead(200, { "content-type": "text/html" }).end("<p>Hello")],
    ["other JSON", (response) => sendJson(response, 200, { choices: "none" })],
  ])("is reported if it answers with %s", async (_, fail) => {
    const { one } = await scripted({ intercept: failing(1, fail) }, { retries: 0 });
    await expect(one(root)).rejects.toThrow("not a chat completion");
  });

  it.each([
    ["before", () => {}],
    ["during", (response) => stream(response).write(twoWords)],
  ])("is given up on if it falls silent %s its reply", async (_, fail) => {
    const options = { timeoutMs: 200, model: "scripted", dialect: "vllm" } as const;
    const { one } = await scripted({ intercept: failing(1, fail) }, options);
    await expect(one(root)).rejects.toThrow("timed out");
  });
});

describe("an abort", () => {
  const reason = new Error("deadline");

  it("ends running and queued calls, with what they spent reported first", async () => {
    const { start, usage, llm } = await scripted(
      { solution: "word ".repeat(400), tokenDelayMs: 20 },
      { concurrency: 2 },
    );
    const controller = new AbortController();
    const samples = Promise.allSettled(start(root, { n: 20 }, controller.signal));
    await expect.poll(() => llm.stats.completionTokens, { timeout: 20_000 }).toBeGreaterThan(10);
    controller.abort(reason);
    expect(await samples).toEqual(Array(20).fill({ status: "rejected", reason }));
    expect(usage).toMatchObject({ calls: 2, promptTokens: llm.stats.promptTokens });
    expect(usage.completionTokens).toBeGreaterThan(0);
    await expect.poll(() => llm.stats.active).toBe(0);
  });

  it("ends a wait to retry", async () => {
    const { one, usage } = await scripted({ intercept: failing(1, status(503, { "retry-after": "9" })) });
    const controller = new AbortController();
    const sample = one(root, {}, controller.signal);
    await expect.poll(() => usage.calls, { timeout: 5_000 }).toBe(1);
    controller.abort(reason);
    await expect(sample).rejects.toBe(reason);
  });

  it("ends a wait behind another caller", async () => {
    const { one, bodies } = await scripted(
      { intercept: failing(1, () => {}) },
      { concurrency: 1, retries: 0 },
    );
    one(root).catch(() => {});
    await expect.poll(() => bodies().length, { timeout: 5_000 }).toBe(1);
    await expect(one(root, {}, AbortSignal.timeout(20))).rejects.toMatchObject({ name: "TimeoutError" });
  });
});

it("overlaps calls, up to the concurrency", async () => {
  const { start, llm } = await scripted({ tokenDelayMs: 10 }, { concurrency: 3 });
  await Promise.all([...start(root, { n: 3 }), ...start(root, { n: 3 })]);
  expect(llm.stats.mostActive).toBe(3);
});

describe("credentials", () => {
  it.each(["no_key", undefined])("never come from OPENAI_* variables, with the key %s", async (key) => {
    const elsewhere = await scripted();
    vi.stubEnv("OPENAI_BASE_URL", elsewhere.llm.url);
    for (const name of ["API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"])
      vi.stubEnv(`OPENAI_${name}`, "leaked");
    vi.stubEnv("OPENAI_CUSTOM_HEADERS", "X-Extra: leaked\nAuthorization: Bearer leaked");
    const { one, llm } = await scripted({}, { key });
    await one(root);
    expect(JSON.stringify(llm.requests)).not.toContain("leaked");
    expect(llm.requests.map(({ headers }) => headers.authorization)).toEqual(
      Array(2).fill(key && `Bearer ${key}`),
    );
    expect(elsewhere.llm.requests).toEqual([]);
  });

  it("in the URL are sent as basic authentication", async () => {
    const { llm } = await scripted();
    await drive(new OpenAiSolver({ url: `${llm.url.replace("//", "//ann:p%40ss@")}/`, dialect: "auto" })).one(
      root,
    );
    expect(llm.requests[1].headers.authorization).toBe(`Basic ${btoa("ann:p@ss")}`);
  });

  it("are hidden where the server quotes them", async () => {
    const intercept = (response) => sendJson(response, 401, { error: { message: "Wrong key: sk-sesame" } });
    const { one } = await scripted({ intercept }, { key: "sk-sesame" });
    await expect(one(root)).rejects.toThrow("Wrong key: ***. Check --solver-key.");
  });
});

it.each(["localhost:8000/v1", "", "file:///v1"])("refuses %j as a URL", (url) => {
  expect(() => new OpenAiSolver({ url, dialect: "auto" })).toThrow("--solver-url must be an HTTP URL");
});

it("ends a call that is cancelled once its whole reply has come, and before all is read", async () => {
  const { llm } = await scripted({ solution: "One two three four.", tokenDelayMs: 2 });
  const client = new AbortController();
  const body = { model: "scripted", messages: [{ role: "user", content: "Count." }], stream: true };
  const read = async () => {
    for await (const _ of new Endpoint(llm.url, undefined, 60_000).chat({ body }, client.signal)) {
      await expect.poll(() => llm.stats.active).toBe(0);
      await sleep(50);
      client.abort(new Error("No longer needed"));
    }
  };
  await expect(read()).rejects.toThrow("No longer needed");
}, 10_000);

it("waits as long as Retry-After asks", async () => {
  const times = [];
  const refuse = failing(1, status(429, { "retry-after-ms": "900" }));
  const { one } = await scripted({
    intercept: (response, request) =>
      request.body && times.push(performance.now()) && refuse(response, request),
  });
  await one(root);
  expect(times[1] - times[0]).toBeGreaterThan(890);
});
