import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { afterAll, expect, it } from "vitest";
import { stepwise } from "../support/cli.js";
import { startScriptedLlm } from "../support/scripted-llm.js";
import { RIGHT, serveHere } from "./helpers.js";

const llm = await startScriptedLlm({ solution: RIGHT });
afterAll(llm.close);
const { url } = await serveHere(`solver-url: ${llm.url}`);
const run = async (program, ...args) => (await promisify(execFile)(program, args)).stdout;

it.each([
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
