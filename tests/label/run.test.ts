import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { noUsage } from "../../src/core/solver.js";
import { readItems } from "../../src/label/input.js";
import { Dropped, rowToFirstError } from "../../src/label/outcome.js";
import { type LabelJob, runLabelling } from "../../src/label/run.js";
import { solverDown } from "../support/fakes.js";
import { jsonLines, scratch } from "./helpers.js";

function runner() {
  const files = scratch();
  const worked: string[] = [];
  const label: LabelJob<string>["label"] = async (item, { spend }) => {
    worked.push(item);
    spend("solver", { ...noUsage, completionTokens: 10 });
    if (item.startsWith("fails")) throw solverDown();
    if (item === "unclear") throw new Dropped("no_verdict");
    return rowToFirstError("judge", { problem: item, steps: ["a"] }, null);
  };
  const run = async (items: string[], job: Partial<LabelJob<string>> = {}, budget?: number) => {
    const options = { ...files, concurrency: 1, budget };
    const whole = { setup: { "--seed": 0 }, items, label, ...job };
    return (await runLabelling(whole, options, new AbortController().signal)).summary;
  };
  return { ...files, worked, run, prompts: () => files.read().map((row) => row.prompt) };
}

describe("a run", () => {
  it("pays once for what is kept or dropped, and again only for what failed", async () => {
    const { run, worked, prompts } = runner();
    await run(["a", "unclear", "fails", "a"]);
    const summary = await run(["a", "unclear", "fails", "a", "b"]);
    expect(worked).toEqual(["a", "unclear", "fails", "b", "fails"]);
    expect(prompts()).toEqual(["a", "b"]);
    expect(summary).toMatchObject({
      solutions: 5,
      kept: 2,
      dropped: { no_verdict: 1, repeated: 1 },
      failed: 1,
      not_begun: 0,
      usage: { solver_completion_tokens: 50 },
    });
  });

  it("stops when all calls fail, and gets past those solutions next time", async () => {
    const { run, prompts } = runner();
    const items = [1, 2, 3, 4, 5].map((n) => `fails ${n}`).concat("a");
    expect(await run(items)).toMatchObject({ failed: 5, not_begun: 1 });
    await run(items);
    expect(prompts()).toEqual(["a"]);
  });

  it("spends one budget over all runs, on the most doubtful first", async () => {
    const { run, worked } = runner();
    const items = ["ccc", "a", "dddd", "bb"];
    const doubt = async (item: string) => ({ steps: ["a"], target: 0, margin: item.length });
    expect(await run(items, { doubt }, 20)).toMatchObject({ kept: 2, not_begun: 2 });
    expect(await run(items, { doubt }, 20)).toMatchObject({ kept: 2, not_begun: 2 });
    await run(items, { doubt }, 30);
    expect(worked).toEqual(["a", "bb", "ccc"]);
  });

  it("recovers from a kill wherever it tears its results", async () => {
    const { run, results, out, prompts } = runner();
    const items = ["é ≤ 𝑥", "≥ ≥ ≥ ≥ ≥ ≥"];
    await run(items);
    const saved = readFileSync(results);
    for (let length = 0; length < saved.length; length += 11) {
      writeFileSync(results, saved.subarray(0, length));
      rmSync(out);
      await run(items);
      expect(prompts()).toEqual(items);
    }
  });

  it("refuses other settings, other input, and a file that it did not write", async () => {
    const { run, out, results, worked } = runner();
    writeFileSync(out, "mine\n");
    await expect(run(["a"])).rejects.toThrow("is not as this run wrote it");
    expect([readFileSync(out, "utf8"), existsSync(results)]).toEqual(["mine\n", false]);
    rmSync(out);
    await run(["a"]);
    await expect(run(["a"], { setup: { "--seed": 1 } })).rejects.toThrow(
      "begun with --seed 0, and this run has 1",
    );
    await expect(run(["b"])).rejects.toThrow("solutions that this run lacks");
    appendFileSync(out, "{}\n");
    await expect(run(["a", "b"])).rejects.toThrow("is not as this run wrote it");
    expect(worked).toEqual(["a"]);
  });

  it("is not bound by the settings of a run in which every call failed", async () => {
    const { run } = runner();
    await run(["fails"], { setup: { "the solver": "misspelt" } });
    expect((await run(["a"])).kept).toBe(1);
  });
});

describe("the input", () => {
  const rows = [
    { problem: "P", answer: 7, steps: ["a", "b"] },
    { problem: "P", answer: "7", candidates: ["c", { text: "d" }] },
    { question: "P", answer: "3 + 4 = <<3+4=7>>7\n#### 7" },
    { problem: "P", answer: "7", solution: "e", steps: null },
    { problem: "P", answer: "7" },
  ];

  it("is steps, pools, solutions or bare problems, however it was saved", async () => {
    const { input } = scratch();
    writeFileSync(input, `\uFEFF${jsonLines(rows).replaceAll("\n", "\r\n\r\n")}`);
    const items = await readItems(input, { needsAnswer: true });
    expect(items.map(({ work }) => work)).toEqual([["a", "b"], "c", "d", "3 + 4 = 7", "e", 0]);
    expect(new Set(items.map(({ gold }) => gold?.answer))).toEqual(new Set(["7"]));
  });

  it("never grades a solution against its own answer", async () => {
    const { input } = scratch([{ problem: "P", solution: "\\boxed{7}" }]);
    await expect(readItems(input, { needsAnswer: true })).rejects.toThrow("line 1 has no `answer`");
    expect(await readItems(input, { needsAnswer: false })).toEqual([{ problem: "P", work: "\\boxed{7}" }]);
    expect(await readItems(input, { needsAnswer: true, samples: 2 })).toMatchObject([
      { work: 0, gold: { answer: "7" } },
      { work: 1 },
    ]);
  });
});
