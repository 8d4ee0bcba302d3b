import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { afterAll, expect, it } from "vitest";
import { stepwise } from "../support/cli.js";
import { pens } from "../support/prm.js";
import { startScriptedLlm } from "../support/scripted-llm.js";
import { RIGHT, serveHere, WRONG } from "./helpers.js";

const llm = await startScriptedLlm({ solution: RIGHT });
afterAll(llm.close);
const { url } = await serveHere(`solver-url: ${llm.url}`);
const run = async (program, ...args) => (await promisify(execFile)(program, args)).stdout;

it.each([
  ["openai-sdk.mjs", /boxed\{31\}\.\nScore: [01]\b/],
  ["client.mjs", /\d\.\d\d 3 \* 12 = 36 pens.*Answer: 31/s],
  ["in-process.mjs", /^refuted, at step 0\nAnswer: 31\n$/],
])("runs %s", async (file, output) => {
  expect(await run(process.execPath, `examples/${file}`, url)).toMatch(output);
});

it("scores solutions.jsonl from standard input", async () => {
  const input = `\uFEFF${readFileSync("examples/solutions.jsonl", "utf8").replaceAll("\n", "\r\n\r\n")}`;
  const { stdout, stderr } = await stepwise(["verify", "-", "--json", "--threads", "1"], { input });
  const results = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(
    results.map((result) => result.answer_correct),
    stderr,
  ).toEqual([false, true, true]);
});

it("rewards both of TRL's formats alike, and stops where the fault is not the completion's", async () => {
  const program = `
import json, sys
sys.path.insert(0, "examples")
from grpo_reward import StepwiseReward
url, problem, *texts = sys.argv[1:]
reward = StepwiseReward(url)
plain = reward(prompts=[problem] * 3, completions=texts, completion_ids=[[1]] * 3, trainer_state=None)
prompt = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": problem}]
chat = reward(prompts=[prompt] * 3, completions=[[{"role": "assistant", "content": t}] for t in texts])
try:
    StepwiseReward(url, prm=reward.prm + "-gone")([problem], texts[:1])
except RuntimeError as error:
    print(json.dumps([plain, chat, str(error)]))`;
  const [plain, chat, error] = JSON.parse(
    await run("python3", "-Bc", program, url, pens.problem, RIGHT, WRONG, " "),
  );
  expect(plain[0]).toBeGreaterThan(plain[1]);
  expect(plain[2]).toBe(0);
  expect(chat).toEqual(plain.map((score) => expect.closeTo(score, 4)));
  expect(error).toContain("has no version");
});
