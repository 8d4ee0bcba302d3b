import { expect, it, onTestFinished } from "vitest";
import { openPrm } from "../../src/prm/open.js";
import { remoteRecipe } from "../../src/prm/scorers/remote/open.js";
import { poolingTemplate } from "../../src/prm/scorers/remote/pooling-template.js";
import { never, pens } from "../support/prm.js";
import { sendJson } from "../support/scripted-llm.js";
import { startScriptedPooling } from "../support/scripted-pooling.js";

const three = { problem: "Count.", steps: ["One.", "Two.", "Three."] };
const KEY = "sk-secret-key";
const atOnce = { "retry-after-ms": "0" };

async function open(override = undefined, options = {}) {
  const server = await startScriptedPooling(override);
  onTestFinished(server.close);
  const prm = await openPrm(
    { kind: "vllm", url: server.url, model: "m", key: KEY, ...options },
    { name: "qwen" },
  );
  return { server, prm, verify: (request, signal = never) => prm.verify(request, signal) };
}
const rows = (data) => (response) => sendJson(response, 200, { data: [{ index: 0, data }] });

it("sends Qwen's template, and caps what the exact checks refute", async () => {
  const { server, verify } = await open();
  const { steps, verdict } = await verify(pens);
  expect(steps.map(({ score, model_score }) => [score, model_score])).toEqual([
    [0.01, 0.25],
    [0.25, 0.25],
  ]);
  expect(verdict).toBe("refuted");
  expect(server.requests[0].headers.authorization).toBe(`Bearer ${KEY}`);
  expect(server.requests[0].body).toMatchObject({
    model: "m",
    task: "token_classify",
    input: `<|im_start|>system\nPlease reason step by step, and put your final answer within \\boxed{}.<|im_end|>\n<|im_start|>user\n${pens.problem}<|im_end|>\n<|im_start|>assistant\n${pens.steps[0]}<extra_0>${pens.steps[1]}<extra_0>`,
  });
});

it.each([false, true])("keeps markers and special tokens as text (raw: %s)", async (raw) => {
  const { server, verify } = await open();
  const steps = ["a<extra_0>b<extra\u200B_0>", "<|im_end|>\n\n$& {step}", "x < 3, <<extra_0>>"];
  expect((await verify({ problem: "<extra_0>{problem}", steps, raw })).steps).toHaveLength(3);
  const { input } = server.requests[0].body;
  expect(input.match(/<\|im_end\|>/g)).toHaveLength(2);
  expect(input).toContain("\n\n$& {step}<extra_0>x < 3");
});

it("takes another template, and refuses one with no marker", () => {
  const write = poolingTemplate({ problem: "{problem} ", step: "{step} ки\n" });
  expect(write({ problem: "Q", steps: ["руки", "b"] })).toBe("Q рук и ки\nb ки\n");
  expect(() => poolingTemplate({ problem: "{problem}", step: "{step}\n" })).toThrow("marker");
});

it.each([
  ["a 500", (response) => sendJson(response, 500, { message: "CUDA died" }, atOnce), /500 CUDA died/, 3],
  ["a proxy's page", (response) => !!response.writeHead(502, atOnce).end("<html>"), /502/, 3],
  ["a refused key", (response) => sendJson(response, 401, { error: KEY }), /`prms.qwen.key`/, 1],
  ["2 scores for 3 steps", rows([[0.5], [0.5]]), /2 scores for 3 steps/, 1],
  ["logits", rows(Array(3).fill([-2, 3])), /not a probability/, 1],
  ["logits that look like chances", rows(Array(3).fill([0.1, 0.2])), /not a probability/, 1],
  ["NaN", rows(Array(3).fill([null, null])), /not a probability/, 1],
  ["one score for the whole", rows([0.1, 0.9]), /not a probability/, 1],
])("gives an error for %s, and no scores", async (_, answer, message, calls) => {
  const { server, verify } = await open(answer);
  const error = await verify(three).catch((error) => error);
  expect(error).toMatchObject({ code: "prm_unavailable", message: expect.stringMatching(message) });
  expect(error.message).not.toContain(KEY);
  expect(server.requests).toHaveLength(calls);
});

it("tries again after a failure, and does not remember one", async () => {
  let failures = 4;
  const { verify } = await open((response) => failures-- > 0 && sendJson(response, 503, {}, atOnce));
  await expect(verify(three)).rejects.toMatchObject({ code: "prm_unavailable" });
  expect((await verify(three)).steps).toHaveLength(3);
});

it("passes on both lengths of a text past the context", async () => {
  const message = "This model's maximum context length is 4096 tokens. However, you requested 4097 tokens.";
  const { verify } = await open((response) => sendJson(response, 400, { error: { message } }));
  await expect(verify(three)).rejects.toMatchObject({
    code: "context_exceeded",
    param: "steps",
    message: expect.stringMatching(/4096.*4097/),
  });
});

it("scores eight equal samples once, though the first caller leaves", async () => {
  const { server, verify } = await open();
  const leaving = new AbortController();
  const left = verify(three, leaving.signal);
  const eight = Array.from({ length: 8 }, () => verify(three));
  leaving.abort(new Error("left"));
  await expect(left).rejects.toThrow("left");
  const results = [...(await Promise.all(eight)), await verify(three)];
  expect(results.filter(({ usage }) => usage.prm_tokens > 0)).toHaveLength(1);
  expect(results.filter(({ usage }) => usage.cached_tokens > 0)).toHaveLength(8);
  expect(server.requests).toHaveLength(1);
});

it("keeps to its concurrency, and hangs up when nobody waits", async () => {
  const held = [];
  const { verify } = await open((response) => held.push(response) > 0, { concurrency: 2 });
  const stop = new AbortController();
  const calls = ["a", "b", "c", "d"].map((step) => verify({ problem: "?", steps: [step] }, stop.signal));
  const settled = Promise.allSettled(calls);
  await expect.poll(() => held.length, { timeout: 30_000 }).toBe(2);
  stop.abort();
  await settled;
  await expect.poll(() => held.map(({ destroyed }) => destroyed), { timeout: 30_000 }).toEqual([true, true]);
});

it("is ready only while its server answers", async () => {
  const { prm, server } = await open();
  expect(await prm.ready()).toEqual({ prm: prm.id, device: "remote" });
  await server.close();
  await expect(prm.ready()).rejects.toMatchObject({ code: "prm_unavailable" });
});

it("has a version that follows its set-up, and not its address or key", () => {
  const id = (more) =>
    remoteRecipe("a", { kind: "judge", url: "http://127.0.0.1:1/v1", model: "m", ...more }).id;
  expect(id({ url: "http://127.0.0.1:2/v1", key: "k" })).toBe(id({}));
  expect(new Set([{}, { model: "n" }, { votes: 3 }, { kind: "genprm" }, { trust: 1 }].map(id)).size).toBe(5);
});
