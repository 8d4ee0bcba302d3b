import OpenAI from "openai";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { Meter } from "../../bench/metered-solver/meter.js";
import { replayOf, spliced } from "../../bench/metered-solver/replay.js";
import { END_OF_TEXT, type MeteredSolver, startMeteredSolver } from "../../bench/metered-solver/server.js";
import { Slots } from "../../bench/metered-solver/slots.js";
import { promptFor } from "../../src/solver/prompt.js";

describe("the metered replay", () => {
  const problem = "Count.";
  // Each digit and each blank line is a token.
  const texts = ["123\n\n456", "789\n\n0", "1".repeat(5_000)];
  const question = { role: "user", content: promptFor(problem) } as const;
  let solver: MeteredSolver;
  let client: OpenAI;

  beforeAll(async () => {
    const pool = { problem, answer: "0", candidates: texts.map((text) => ({ text })) };
    solver = await startMeteredSolver(replayOf([pool]));
    client = new OpenAI({ baseURL: solver.url, apiKey: "unused" });
  });
  afterAll(() => solver.close());

  const continuing = (content: string) => ({
    model: "any",
    messages: [question, { role: "assistant" as const, content }],
  });
  const ask = (prefill: string, settings: object = {}) =>
    solver.metered(problem, 0, () => client.chat.completions.create({ ...continuing(prefill), ...settings }));

  it("gives each sample its own solution, and charges a stop string without sending it", async () => {
    const step = () => client.chat.completions.create({ ...continuing(""), stop: "\n\n" });
    const { replies, outputTokens } = await solver.metered(problem, 0, async () => ({
      replies: [await step(), await step()],
    }));
    expect(replies.map(({ choices }) => choices[0].message.content)).toEqual(["123", "789"]);
    expect([outputTokens, replies[0].usage.completion_tokens]).toEqual([8, 4]);
  });

  it("marks a solution's end for a client that asks for one step", async () => {
    const { choices } = await ask("123\n\n", { stop: "\n\n" });
    expect(choices[0].message.content).toBe(`456${END_OF_TEXT}`);
  });

  it("continues a recorded prefix, and no other", async () => {
    expect(await ask("123\n\n")).toMatchObject({
      choices: [{ message: { content: "456" } }],
      outputTokens: 4,
    });
    expect(await ask("124\n\n")).toMatchObject({ choices: [{ message: { content: "" } }], outputTokens: 0 });
  });

  it("cuts a reply at its limit", async () => {
    expect(await ask("", { max_tokens: 2 })).toMatchObject({
      choices: [{ message: { content: "12" }, finish_reason: "length" }],
      outputTokens: 2,
    });
  });

  it("charges what it wrote for a client that left, and then stops", async () => {
    const { outputTokens } = await solver.metered(problem, 5, async () => {
      let read = 0;
      for await (const _ of await client.chat.completions.create({ ...continuing("11"), stream: true }))
        if (++read === 3) break;
      return {};
    });
    expect(outputTokens).toBeGreaterThanOrEqual(3);
    expect(outputTokens).toBeLessThan(1_000);
  });
});

it("splices in each solution's steps from the same depth", () => {
  const { visit } = new Meter();
  const solutions = ["a\n\nb", "c", "d\n\ne\n\nf"].map((text) => ({ text }));
  expect(["a", "x", "a"].map((step) => spliced(solutions, `${step}\n\n`, visit))).toEqual([
    "b",
    "e\n\nf",
    "b",
  ]);
});

it("gives a live call the idle slot that holds most of its path, and another problem's only as a last resort", () => {
  const slots = new Slots(3);
  const [first, second] = [slots.take([0, 1], 2), slots.take([0, 1], 2)];
  first.release([5, 6]);
  second.release([7, 8]);
  const paths = [
    [0, 2],
    [0, 1, 7, 8],
    [0, 3],
    [0, 4],
  ];
  expect(paths.map((path) => slots.take(path, 2).id)).toEqual([2, second.id, first.id, undefined]);
});
