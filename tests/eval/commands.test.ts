import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { stepwise } from "../support/cli.js";
import { pens, scratchFolder } from "../support/prm.js";
import { startScriptedLlm } from "../support/scripted-llm.js";
import { jsonLines } from "./helpers.js";

const { problem } = pens;
const sound = ["3 * 12 = 36 pens.", "36 - 5 = 31. The answer is 31."];

it("eval steps prints its tables, then resumes as JSON with plots", async () => {
  const folder = scratchFolder();
  const file = jsonLines({ ...pens, label: 0 }, { problem, steps: sound, label: -1 });
  const args = ["eval", "steps", file, "--results", join(folder, "results.jsonl")];
  const first = await stepwise(args);
  expect(first.stdout).toMatch(/F1 +With checks +Model alone +Floor.*overall +100\.0 +0\.0/s);
  expect(first.stderr).toContain("2 of 2 solutions");

  const second = await stepwise([...args, "--json", "--plots", folder]);
  expect(second.stderr).toContain("Found 2 of 2 results");
  expect(JSON.parse(second.stdout)).toMatchObject({ solutions: 2, checks: { errors_refuted: { value: 1 } } });
  expect(readFileSync(join(folder, "reliability.svg"), "utf8")).toContain("<polyline");
});

it("eval steps --recorded needs no PRM, and keeps a name from becoming markup", async () => {
  const folder = scratchFolder();
  const file = jsonLines({ ...pens, label: 0, recorded: { "<big>": [0.9, 0.9] } });
  const flags = ["--recorded", "<big>", "--prm", "nowhere", "--json", "--plots", folder];
  expect(JSON.parse((await stepwise(["eval", "steps", file, ...flags])).stdout)).toMatchObject({
    verifier: { splits: [{ errors_found: { value: 1 } }] },
    model: { splits: [{ errors_found: { value: 0 } }] },
  });
  expect(readFileSync(join(folder, "threshold.svg"), "utf8")).not.toMatch(/<big>|NaN/);
});

it("eval pool changes its aggregate without scoring again", async () => {
  const file = jsonLines({ problem, answer: 31, candidates: [pens.steps.join("\n"), sound.join("\n")] });
  const args = ["eval", "pool", file, "--results", join(scratchFolder(), "results.jsonl")];
  expect((await stepwise(args)).stdout).toMatch(/Vote +50\.0 +50\.0\nweighted +50\.0 +100\.0/);
  expect(await stepwise([...args, "--aggregate", "mean"])).toMatchObject({
    stdout: expect.stringContaining("by their mean step score"),
    stderr: expect.stringContaining("Found 2 of 2 results"),
  });
});

it("eval solve searches a sample of the problems", async () => {
  const llm = await startScriptedLlm({ solution: "3 * 12 = 36.\n\n36 - 5 = 31, so \\boxed{31}." });
  onTestFinished(() => llm.close());
  const file = jsonLines(
    ...[1, 2, 3].map((day) => ({ question: `Day ${day}. ${problem}`, answer: "#### 31" })),
  );
  const { stdout } = await stepwise([
    "eval",
    "solve",
    file,
    "--k",
    "2",
    "--limit",
    "2",
    "--solver-url",
    llm.url,
  ]);
  expect(stdout).toMatch(/^scripted with .* on 2 problems.*Vote +100\.0 .*k=2 +100\.0/s);
});

it("eval solve shows a row's options, runs each strategy, and names the fields that it does not use", async () => {
  const llm = await startScriptedLlm({ solution: "3 * 12 = 36.\n\n36 - 5 = 31, so \\boxed{31}." });
  onTestFinished(() => llm.close());
  const file = jsonLines({ problem, options: ["36", "31"], answer: "B", hint: "Subtract." });
  const flags = ["--k", "2", "--solver-url", llm.url, "--json"];
  const { stdout, stderr } = await stepwise([
    "eval",
    "solve",
    "--strategy",
    "beam",
    "--strategy",
    "mcts",
    file,
    ...flags,
  ]);
  expect(JSON.parse(stdout).reports).toMatchObject(
    ["beam", "mcts"].map((strategy) => ({ request: { strategy }, search: { value: 1 } })),
  );
  expect(JSON.stringify(llm.requests)).toContain("(A) 36\\n(B) 31");
  expect(stderr).toContain("not used: hint.");
});
