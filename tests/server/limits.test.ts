import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { afterAll, describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { limits } from "../../src/core/limits.js";
import { validate } from "../../src/core/validate.js";
import { HeldBytes } from "../../src/server/limits/held-bytes.js";
import { scanJson } from "../../src/server/limits/json-shape.js";
import { RateLimit } from "../../src/server/limits/rate.js";
import { stepwise } from "../support/cli.js";
import { patiently } from "../support/operations.js";
import { pens } from "../support/prm.js";
import { startScriptedLlm } from "../support/scripted-llm.js";
import { hanging, headOf, startService } from "../support/service.js";

const { problem } = pens;
const { held, intercept } = hanging();
const llm = await startScriptedLlm({
  solution: "3 * 12 = 36 pens.\n\n36 - 5 = 31.\n\nThe answer is \\boxed{31}.",
  intercept(response, request) {
    // Of this problem's samples, only the first ever ends.
    const stalls = String(request.body?.messages[0].content).includes("Stall") && stalled++ > 0;
    return stalls || intercept(response, request);
  },
});
let stalled = 0;
afterAll(() => llm.close());

const flagsOf = (set) => Object.entries(set).flatMap(([name, value]) => [`--limit-${name}`, String(value)]);
const lowered = { "body-bytes": 20_000, "held-bytes": 30_000, "json-depth": 8, "json-values": 100 };
const [low, brief, capped] = await Promise.all([
  startService(llm, flagsOf({ ...lowered, steps: 3, "batch-items": 2, k: 2, running: 1, queue: 1 }), {
    atEnd: afterAll,
  }),
  startService(llm, flagsOf({ seconds: 3, "upload-seconds": 0.5, rate: 30 }), { atEnd: afterAll }),
  startService(llm, flagsOf({ steps: 1_100, "batch-items": 1_100, k: 300, "held-bytes": 2 ** 25 }), {
    atEnd: afterAll,
    node: ["--max-old-space-size=160"],
  }),
]);
const chat = { messages: [{ role: "user", content: problem }] };

describe("a lowered limit", () => {
  const steps = ["a", "b", "c", "d"];
  it.each([
    ["/verify", { problem, steps }, "steps", "steps"],
    [
      "/verify",
      { problem, solution: steps.map((_, n) => `${n} + 1 = ${n + 1}.`).join("\n\n") },
      "solution",
      "steps",
    ],
    ["/feedback", { problem, steps, labels: steps.map(() => true) }, "steps", "steps"],
    ["/verify/batch", { items: [pens, pens, pens] }, "items", "batch-items"],
    ["/solve", { problem, k: 3 }, "k", "k"],
    ["/solve", { problem, beam_width: 3 }, "beam_width", "k"],
    ["/solve", { problem, candidates: ["a", "b", "c"] }, "candidates", "k"],
    ["/solve", { problem, max_steps: 4 }, "max_steps", "steps"],
    ["/v1/chat/completions", { ...chat, model: "any@beam:3" }, "model", "k"],
    ["/v1/chat/completions", { ...chat, n: 3 }, "n", "k"],
    ["/v1/chat/completions", { ...chat, best_of: 3 }, "best_of", "k"],
    ["/v1/responses", { input: problem, n: 3 }, "n", "k"],
    ["/v1/responses", { input: problem, search: { k: 3 } }, "search.k", "k"],
    ["/v1/responses", `{"input": ${"[".repeat(8)}`, null, "json-depth"],
    ["/v1/chat/completions", { ...chat, stop: Array(100).fill(0) }, null, "json-values"],
  ])("refuses %s with a 422, before any work: %#", async (path, body, param, flag) => {
    const calls = llm.requests.length;
    const { status, error } = await low.post(path, body);
    expect({ status, ...error }).toMatchObject({ status: 422, code: "limit_exceeded", param });
    expect(error.message).toContain(`--limit-${flag} `);
    expect(llm.requests).toHaveLength(calls);
  });

  it("holds for each batch item, and costs only that item", async () => {
    const { results } = (await low.post("/verify/batch", { items: [{ problem, steps }, pens] })).body;
    expect(results).toMatchObject([{ error: { code: "limit_exceeded" } }, { verdict: "refuted" }]);
  });

  it("lowers the default k with it", async () => {
    const { body } = await low.post("/solve", { problem, strategy: "best_of_k" });
    expect(body.candidates).toHaveLength(2);
  });

  it("refuses a large body by its length alone, and a small one that inflates", async () => {
    expect(await low.raw(headOf("/verify", 20_001)).reply()).toMatch(/^HTTP\/1.1 413/);
    const inflated = await low.post("/verify", gzipSync(" ".repeat(20_001)), { "content-encoding": "gzip" });
    expect(inflated.status).toBe(413);
  });
});

it("takes more than the defaults where they are raised", async () => {
  const solution = Array(1_050).fill("1 = 1").join("\n\n");
  const replies = await Promise.all([
    capped.post("/verify", { problem, solution }),
    capped.post("/verify/batch", { items: Array(1_050).fill(null) }),
    capped.post("/v1/chat/completions", { ...chat, search: { k: 300, candidates: Array(300).fill("7") } }),
  ]);
  expect(replies.map(({ status }) => status)).toEqual([200, 200, 200]);
  expect(replies[0].body.steps).toHaveLength(1_050);
});

it("caps the tokens of /solve, and takes --search from a variable", async () => {
  vi.stubEnv("STEPWISE_SEARCH", "majority:16");
  const service = await startService(llm, flagsOf({ tokens: 50, k: 2 })).finally(vi.unstubAllEnvs);
  const { body } = await service.post("/solve", {
    problem,
    strategy: "majority",
    max_sample_tokens: 10,
    k: 2,
    budget: { max_tokens: 15 },
  });
  expect(body.usage.solver_completion_tokens).toBe(15);
  const { stepwise } = (await service.post("/v1/chat/completions", chat)).body;
  expect([stepwise.strategy, stepwise.candidates.length]).toEqual(["majority", 2]);

  const calls = llm.requests.length;
  await service.post("/solve", { problem, k: 1, budget: { max_tokens: 9_999 } });
  expect(llm.requests.slice(calls)).toMatchObject([{ body: { max_tokens: 50 } }]);
});

it.each(["fast", "auto:0", "beam:many", "off:2"])("refuses --search %s", async (value) => {
  const { code, stderr } = await stepwise(["serve", "--search", value]);
  expect([code, stderr]).toEqual([1, expect.stringContaining("--search must be off, or a strategy")]);
});

describe("a full server", () => {
  it("refuses a search before its body is sent, and still verifies and answers probes", async () => {
    const [first, second] = [new AbortController(), new AbortController()];
    const hang = ({ signal }) => low.post("/solve", { problem: "Hang on." }, {}, signal).catch(() => {});
    hang(first);
    await low.reaches({ requests_in_flight: 1 });
    hang(second);
    await low.reaches({ 'queue_depth{queue="search"}': 1 });

    expect(await low.raw(headOf("/solve", 50)).reply()).toMatch(
      /^HTTP\/1.1 429.*retry-after: 1\r.*overloaded/s,
    );
    for (const path of ["/health", "/ready"]) expect((await low.call("GET", path)).status).toBe(200);
    expect((await low.post("/verify", pens)).status).toBe(200);
    expect((await low.post("/v1/chat/completions", chat)).status).toBe(200);
    expect((await low.post("/v1/chat/completions", { ...chat, search: {} })).status).toBe(429);

    second.abort();
    await low.reaches({ 'queue_depth{queue="search"}': 0, 'refusals_total{reason="limit_queue"}': 2 });
    const next = low.post("/solve", { problem });
    await low.reaches({ 'queue_depth{queue="search"}': 1 });
    first.abort();
    expect((await next).body.answer).toBe("31");
    await low.idle();
  });

  it("bounds the bytes that it holds, and gives a stalled upload no place in the queue", async () => {
    const uploads = [1, 2, 3].map(() => low.raw(headOf("/verify", 9_000) + " ".repeat(6_000)));
    await low.reaches({ held_bytes: 18_000 });
    expect(await low.raw(headOf("/verify", 15_000)).reply()).toMatch(/^HTTP\/1.1 429.*--limit-held-bytes/s);
    expect((await low.post("/verify", pens)).status).toBe(200);
    for (const { socket } of uploads) socket.destroy();
    await low.idle();
  });

  it("frees requests that were pipelined on a connection that has closed", async () => {
    const body = JSON.stringify({ problem: "Hang on." });
    const { socket } = low.raw((headOf("/solve", body.length) + body).repeat(2));
    await low.reaches({ requests_in_flight: 2 });
    socket.destroy();
    await low.idle();
    await expect.poll(() => held.size, patiently).toBe(0);
  });
});

describe("time and rate", () => {
  it("ends a search with its best solution, and all else with an error", async () => {
    const [search, passed, upload] = await Promise.all([
      brief.post("/solve", { problem: "Stall.", strategy: "majority", budget: { max_seconds: 500 } }),
      brief.post("/v1/chat/completions", {
        model: "any@off",
        messages: [{ role: "user", content: "Hang on." }],
      }),
      brief.raw(`${headOf("/verify", 100)}{`).reply(),
    ]);
    expect(search.body).toMatchObject({ stop_reason: "deadline", answer: "31" });
    expect([passed.status, passed.error.code]).toEqual([504, "timed_out"]);
    expect(upload).toMatch(/^HTTP\/1.1 408/);
    await brief.idle();
  });

  it("refuses a caller who is past the rate, but not a probe", async () => {
    const replies = await Promise.all(Array.from({ length: 50 }, () => brief.call("GET", "/v1/models")));
    const refused = replies.filter(({ status }) => status !== 200);
    expect(refused.length).toBeGreaterThan(0);
    for (const { status, error, headers } of refused)
      expect([status, error.code, headers["retry-after"]]).toEqual([
        429,
        "rate_limited",
        expect.stringMatching(/^[12]$/),
      ]);
    await brief.reaches({ 'refusals_total{reason="limit_rate"}': refused.length });
  });

  it("keeps a bucket for each key, which refills", () => {
    const rate = new RateLimit(2);
    for (const key of ["a", "a", "b"]) rate.take(key, 0);
    expect(() => rate.take("a", 20_000)).toThrow("Try again in 10 s");
    rate.take("a", 30_000);
  });
});

it.runIf(process.platform === "linux")(
  "refuses oversized input in a process with capped memory",
  async () => {
    // The heap is capped by a flag, and buffers by the kernel. Parsed or kept, each of these would pass a cap.
    const usedKb = Number(/VmData:\s*(\d+)/.exec(readFileSync(`/proc/${capped.pid}/status`, "utf8"))[1]);
    execFileSync("prlimit", [`--pid=${capped.pid}`, `--data=${(usedKb + 400 * 1024) * 1024}`]);
    const size = limits.bodyBytes - 100;
    const gigabyte = Buffer.concat(Array(1024).fill(gzipSync(" ".repeat(2 ** 20))));
    const hostile = [
      [413, "/verify", gigabyte, { "content-encoding": "gzip" }],
      [413, "/verify", Buffer.alloc(2 ** 26, " "), { "transfer-encoding": "chunked" }],
      [422, "/verify/batch", `{"items":[${"{},".repeat(size / 3)}{}]}`],
      [422, "/v1/responses", "[".repeat(size)],
      [422, "/verify", `{${Array.from({ length: 1e6 }, (_, key) => `"${key}":0`)}}`],
      [422, "/verify", { problem: "a".repeat(size), steps: ["a"] }],
      [400, "/v1/chat/completions", { messages: Array(limits.jsonValues - 10).fill(0) }],
    ];
    for (const [status, path, body, headers] of hostile)
      expect((await capped.post(path, body, headers)).status).toBe(status);

    const flood = Array.from({ length: 40 }, () =>
      capped.post("/verify", gigabyte, { "content-encoding": "gzip" }),
    );
    for (const { status } of await Promise.all(flood)) expect([413, 429]).toContain(status);
    expect((await capped.post("/verify", pens)).status).toBe(200);
    await capped.idle();
  },
);

it("reads a list no further than its first bad items", () => {
  let read = 0;
  const Item = z.preprocess((item) => (read++ < 0 ? "" : item), z.string());
  expect(() => validate(z.array(Item), Array(10_000).fill(0))).toThrow("`[0]` must be a string");
  expect(read).toBeLessThan(20);
});

it("takes no bracket or comma in a string for JSON's own", () => {
  expect(scanJson(JSON.stringify({ a: '[[,"[,\\', b: ["\\[", 1] }), { jsonDepth: 2, jsonValues: 5 })).toBe(5);
});

it("keeps memory for small bodies that large ones cannot take", () => {
  const memory = new HeldBytes(2 ** 20, () => {});
  memory.open().add(800_000);
  expect(() => memory.open().add(200_000)).toThrow("no memory free");
  memory.open().add(60_000);
  memory.open().add(60_000);
});
