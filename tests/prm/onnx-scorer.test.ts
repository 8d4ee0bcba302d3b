import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, it, onTestFinished } from "vitest";
import { sigmoid, sum } from "../../src/core/numbers.js";
import { modelFolder, never, pens, startScorer } from "../support/prm.js";
import { tinyManifest } from "../support/tiny-prm.js";

const scorer = await startScorer();
/** With no cache, and asked one thing at a time, it shares nothing. */
const alone = async (request) => {
  const fresh = await startScorer({ cacheBytes: 0 });
  return fresh.score(request, never).finally(() => fresh.close());
};
afterAll(() => scorer.close());

const closeTo = (scores) => scores.map((score) => expect.closeTo(score, 4));
const longStep = Array.from({ length: 44 }, (_, i) => `Then ${i} + 1 = ${i + 1}.`).join(" ");

describe("a step's score", () => {
  it("is the same alone, beside a long item, and from the cache", async () => {
    const short = { problem: "1 + 1?", steps: ["2"] };
    const long = { problem: "Count to forty.", steps: [longStep, "Done."] };
    const together = await Promise.all([long, short].map((request) => scorer.score(request, never)));
    const cached = await scorer.score(short, never);

    expect(together[0].usage.prm_tokens).toBeGreaterThan(500);
    expect(together[0].scores).toEqual(closeTo((await alone(long)).scores));
    expect(together[1].scores).toEqual(closeTo((await alone(short)).scores));
    expect(cached).toEqual({
      scores: together[1].scores,
      usage: { prm_tokens: 0, cached_tokens: together[1].usage.prm_tokens },
    });
  });

  it("is the same at once and a prefix at a time, for the same tokens", async () => {
    const request = { problem: "What is 2 + 3 + 4?", steps: ["2 + 3 = 5.", longStep, "5 + 4 = 9."] };
    const whole = await alone(request);
    let tokens = 0;
    for (const count of [1, 2, 3]) {
      const { scores, usage } = await scorer.score(
        { ...request, steps: request.steps.slice(0, count) },
        never,
      );
      expect(scores).toEqual(closeTo(whole.scores.slice(0, count)));
      tokens += usage.prm_tokens;
    }
    expect(tokens).toBe(whole.usage.prm_tokens);
  });

  it("is not moved by its siblings, and does depend on its own past", async () => {
    const paths = ["6 * 7 = 42.", "Bananas are yellow."].map((first) => ({
      problem: "What is 6 times 7?",
      steps: [first, "The answer is 42."],
    }));
    const [a, b] = await Promise.all(paths.map((path) => scorer.score(path, never)));
    expect(b.scores).toEqual(closeTo((await alone(paths[1])).scores));
    expect(b.usage.cached_tokens).toBeGreaterThan(0);
    expect(a.scores[1]).not.toBeCloseTo(b.scores[1], 4);
  });

  it("ranks logits of 9 and 10 apart", () => {
    expect(sigmoid(10)).toBeGreaterThan(sigmoid(9));
    expect(sigmoid(10)).toBeLessThan(1);
  });
});

it("scores eight equal samples once", async () => {
  const results = await Promise.all(Array.from({ length: 8 }, () => scorer.score(pens, never)));
  const [{ usage, scores }] = results;
  expect(sum(results.map((result) => result.usage.prm_tokens))).toBe(usage.prm_tokens);
  expect(results.map((result) => result.scores)).toEqual(Array(8).fill(scores));
});

it("gives one score a step, whatever the step holds", async () => {
  const steps = ["a\n\nb\n\n", "<s><pad>", "x=2.", "x=2. ", "", "\u0004\ud800", "{step} $& 🙂"];
  const { scores } = await scorer.score({ problem: "{problem} <s>", steps }, never);
  expect(scores).toHaveLength(steps.length);
  expect(scores.every((score) => score > 0 && score < 1)).toBe(true);
});

it("takes a text that just fits, and refuses one token more with both lengths", async () => {
  const { usage } = await scorer.score(pens, never);
  const length = usage.prm_tokens + usage.cached_tokens;
  const tight = await startScorer({ folder: modelFolder({ context_length: length }) });
  onTestFinished(() => tight.close());

  expect((await tight.score(pens, never)).scores).toHaveLength(2);
  await expect(tight.score({ ...pens, problem: `${pens.problem}7` }, never)).rejects.toMatchObject({
    code: "context_exceeded",
    message: expect.stringMatching(`${length + 1} tokens.*at most ${length} tokens`),
  });
});

it("drops the work of a caller who leaves", async () => {
  const request = { problem: "Leave early.", steps: Array(6).fill(longStep) };
  const controller = new AbortController();
  const left = scorer.score(request, controller.signal);
  controller.abort(new Error("gone"));
  await expect(left).rejects.toThrow("gone");
  const { usage } = await scorer.score({ ...request, steps: [longStep] }, never);
  expect(usage.prm_tokens).toBeGreaterThan(0);
});

it("fails the running call when its process dies, and then starts another", async () => {
  const running = scorer.score({ problem: "Crash.", steps: [longStep] }, never);
  process.kill(scorer.pid, "SIGKILL");
  await expect(running).rejects.toMatchObject({ code: "prm_unavailable" });
  expect((await scorer.score(pens, never)).scores).toHaveLength(2);
});

it("refuses unread a text that is many times too long", async () => {
  await expect(scorer.score({ problem: "Why?", steps: ["(".repeat(399_996)] }, never)).rejects.toMatchObject({
    code: "context_exceeded",
    message: expect.stringContaining("400000 characters"),
  });
});

describe("loading", () => {
  it.each([
    [{ architecture: { ...tinyManifest.architecture, layers: 3 } }, "does not fit its manifest"],
    [{ format: 99 }, "Upgrade Stepwise"],
    [{ evidence: { bias: 0, network: 1, weights: { hunch: 1 } } }, "evidence.weights"],
    [{ threshold: 2 }, "`threshold` must be at most 1"],
    [{ template: { problem: "{problem}", step: "step" } }, "`template.step` must hold {step} once"],
  ])("refuses a manifest with %j", async (changes, message) => {
    await expect(startScorer({ folder: modelFolder(changes) })).rejects.toMatchObject({
      code: "invalid_model",
      message: expect.stringContaining(message),
    });
  });

  it("names a missing folder, and a broken graph", async () => {
    await expect(startScorer({ folder: "no-such-folder" })).rejects.toThrow(/no-such-folder.*no such file/);
    const folder = modelFolder({});
    rmSync(join(folder, "model.onnx"));
    writeFileSync(join(folder, "model.onnx"), "not a graph");
    await expect(startScorer({ folder, device: "cuda" })).rejects.toThrow(/Cannot load .*model.onnx/);
  });

  it("fails with a remedy where the CUDA device is missing", async () => {
    await expect(startScorer({ device: "cuda:99" })).rejects.toThrow(
      /cuda:99.*docs\/guides\/gpu.md.*--device cpu/s,
    );
  });
});
