import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { isRestart, newText } from "../../src/solver/openai/repeats.js";
import { cutContinuation, Draft } from "../../src/solver/step-cut.js";
import { sendJson } from "../support/scripted-llm.js";
import { afterFirstStep, drive, root, scripted, solution, steps } from "./helpers.js";

const replyWith =
  (message) =>
  (response, { body }) =>
    body && sendJson(response, 200, { choices: [{ message, finish_reason: "stop" }] });
const isPrefill = (body) => body.messages.at(-1).role === "assistant";

describe("a solver that starts again", () => {
  it("has its copy of the steps dropped", async () => {
    const { stepByStep } = await scripted({ rewrite: () => solution });
    expect((await stepByStep(root)).at(-1)).toMatchObject({ text: solution, state: "finished" });
  });

  const labelled = { ...root, text: "Step 1: There are 36 pens.\n\n" };
  const restart = "**Step 1:** Count the boxes.\n\n**Step 2:** Multiply.";

  it.each(["step", "end"] as const)("is asked to go on instead, until the %s", async (until) => {
    const rewrite = (_, body) => (isPrefill(body) ? restart : "Step 2: 31 are left.");
    const { one, bodies } = await scripted({ dialect: "ollama", rewrite });
    expect((await one(labelled, { until })).text).toBe(`${labelled.text}Step 2: 31 are left.`);
    await one(labelled, { until });
    expect(bodies().map(isPrefill)).toEqual([true, false, false]);
  });

  it("is reported if it always does", async () => {
    const { one, usage } = await scripted({ rewrite: () => restart });
    await expect(one(labelled)).rejects.toThrow(/starts the solution again.*best_of_k/);
    expect(usage.calls).toBe(3);
  });

  it.each([
    ["A is 3.\n\nB is 4.\n\n", "A is 3.\n\nSo B is 5.", true],
    ["1. Add them.\n\n", "1. Sum them.", true],
    ["Let us begin.\n\n## Step 1\nAdd.\n\n", "## Step 1\nSum.", true],
    [
      "First we find how many pens the 3 boxes hold.\n\n",
      "First, find how many pens the 3 boxes hold.",
      true,
    ],
    [
      "We find how many pens the first 3 boxes hold.\n\n",
      "We find how many pens the first 4 boxes hold.",
      false,
    ],
    ["Step 1: Add.\n\n", "Step 10: Done.", false],
    ["Step 1: Add.\n\n", "Step 1.1: Carry.", false],
    ["Step 1: Add.\n\n", "From step 1, it is 4.", false],
    ["There are two cases.\n\n", "1. It is even.", false],
  ])("after %j, %j is a restart: %s", (written, added, expected) => {
    expect(isRestart(written, added)).toBe(expected);
  });

  it("is not seen in a step that only begins like the text so far", () => {
    expect(newText("x = 1\n\n", "x = 12 / 12", true)).toBe("x = 12 / 12");
  });
});

describe.each(["step", "end"] as const)("a solver that is asked to go on, until the %s,", (until) => {
  const goOn = async (reply) =>
    (await (await scripted({ dialect: "openai", rewrite: () => reply })).one(afterFirstStep, { until })).text;

  it.each([
    "Here are the remaining steps:\n\n",
    "Voici les étapes restantes :\n\n",
    "以下是剩余的步骤：",
    "Sure! Continuing from step 2: ",
    "Certainly.\n\n**Picking up where we left off:**\n\n---\n\n",
  ])("has %j dropped", async (preamble) => {
    expect(await goOn(preamble + steps[3])).toBe(steps[0] + steps[3]);
  });

  it.each(["Make sure to count all pens: \\boxed{31}", "Continuing, 36 - 5 = 31."])(
    "keeps %j",
    async (reply) => {
      expect(await goOn(reply)).toBe(steps[0] + reply);
    },
  );
});

describe("an empty reply", () => {
  it("is not the end", async () => {
    const { one } = await scripted({ rewrite: (text, body) => (isPrefill(body) ? "\n\n" : text) });
    expect(await one(afterFirstStep, { until: "step" })).toMatchObject({
      text: steps[0] + steps[1],
      state: "open",
    });
  });

  it("finishes a path when it is all that comes, and is an error at the root", async () => {
    const { one } = await scripted({ solution: "" });
    expect(await one(afterFirstStep)).toEqual({ ...afterFirstStep, state: "finished" });
    await expect(one(root)).rejects.toThrow("hold no text");
  });

  it("is not waited for after a last step that ends in a blank line", async () => {
    const { one } = await scripted({ solution: "It is 4.\n\n" });
    expect(await one(root, { until: "step" })).toMatchObject({ text: "It is 4.\n\n", state: "finished" });
  });
});

describe("reasoning", () => {
  const thoughts = `<think>\n${"Let me see.\n\n".repeat(200)}</think>\n\n`;

  it("is never cut into steps", async () => {
    const { one } = await scripted({ rewrite: (text) => thoughts + text });
    const first = await one(root, { until: "step", maxTokens: 2000 });
    expect(first.text).toBe(thoughts + steps[0]);
    const again = await scripted({ rewrite: () => thoughts + steps[3] });
    expect((await again.one(first, { maxTokens: 2000 })).text).toBe(first.text + steps[3]);
  });

  it.each(["reasoning", "reasoning_content"])(
    "in %s is used only where there is no content",
    async (field) => {
      const both = await scripted({
        intercept: replyWith({ [field]: "Hmm.\n\nWell.", content: "It is 4." }),
      });
      expect((await both.one(root, { until: "step" })).text).toBe("It is 4.");
      const alone = await scripted({ intercept: replyWith({ [field]: "It is 4.", content: null }) });
      expect((await alone.one(root)).text).toBe("It is 4.");
    },
  );
});

it("cuts the same steps however the text is split into pieces", () => {
  const cutsAt = fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 200, maxLength: 200 });
  const property = fc.property(cutsAt, (sizes) => {
    let path = root;
    for (const step of steps.slice(0, -1)) {
      const draft = new Draft();
      const rest = solution.slice(path.text.length);
      const cut = sizes
        .map(
          (size) =>
            draft.append(rest.slice(draft.text.length, draft.text.length + size)) &&
            cutContinuation(path, draft.text, "step"),
        )
        .find(Boolean);
      expect(cut).toEqual({ text: path.text + step, state: "open" });
      path = { ...path, ...cut };
    }
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

describe("usage", () => {
  it("is the server's own count", async () => {
    const { start, usage, llm } = await scripted();
    await Promise.all(start(root, { n: 3 }));
    expect(llm.stats).toMatchObject(usage);
  });

  it("is estimated where the server gives none, without the echo of a prefill", async () => {
    const solution = `${"One long step ".repeat(30)}\n\nthen five more words here`;
    const { one, usage, llm } = await scripted({ dialect: "llamacpp", quirks: ["no-usage"], solution });
    await one({ ...root, text: solution.slice(0, solution.indexOf("then")) });
    expect(usage.completionTokens).toBe(5);
    expect(usage.promptTokens / llm.stats.promptTokens).toBeCloseTo(1, 0);
  });

  it("stops growing at the end of a step, as the server is hung up on", async () => {
    const { solver, llm } = await scripted({
      solution: ({ seed }) => (seed ? `A b c.\n\n${"d ".repeat(400)}` : "A first reply."),
      tokenDelayMs: 10,
    });
    await drive(solver).one(root);
    const { one, usage } = drive(solver);
    await one(root, { until: "step" });
    await expect.poll(() => llm.stats.active).toBe(0);
    expect(usage.completionTokens).toBe(5);
    expect(llm.stats.completionTokens).toBeLessThan(200);
  });

  it("stops there too for steps that were asked for before any reply had ended", async () => {
    // The first is cut off, and might be thinking. The second shows that the model does not think.
    const replies = [
      `We need a b.\n\n${"c ".repeat(600)}`,
      "A whole reply.",
      `A b c.\n\n${"d ".repeat(400)}`,
    ];
    const { solver } = await scripted({ solution: ({ seed }) => replies[seed] }, { concurrency: 1 });
    const { start, usage } = drive(solver);
    const paths = await Promise.all(start(root, { until: "step", n: 3, seed: 0 }));
    expect(paths.map(({ state }) => state)).toEqual(["cut", "finished", "open"]);
    expect(usage.completionTokens).toBe(500 + 3 + 5);
  });

  it("counts all that a server wrote without streaming, and gives the path its own share", async () => {
    const { one, usage, llm } = await scripted({ quirks: ["ignores-stream"] });
    const path = await one(root, { until: "step" });
    expect(usage.completionTokens).toBe(llm.stats.completionTokens);
    expect(path.tokens).toBeLessThan(usage.completionTokens / 2);
  });

  it("stays within the limit when the server ignores it", async () => {
    const intercept = (_, { body }) => void (body && Object.assign(body, { max_tokens: undefined }));
    const { one, usage } = await scripted({ dialect: "ollama", solution: "again ".repeat(1000), intercept });
    const path = await one(root, { maxTokens: 10 });
    expect(path).toMatchObject({ state: "cut", tokens: 10 });
    expect(path.text.length).toBeLessThan(100);
    expect(usage.completionTokens).toBe(10);
  });

  it("is nothing when no tokens are allowed", async () => {
    const { one, usage } = await scripted();
    expect(await one(root, { maxTokens: 0 })).toEqual({ ...root, state: "cut" });
    expect(usage.calls).toBe(0);
  });
});
