import { expect, it, onTestFinished } from "vitest";
import { startServer, stepwise } from "../support/cli.js";
import { pens, scratchFile } from "../support/prm.js";
import { startScriptedLlm } from "../support/scripted-llm.js";

const { problem, steps } = pens;

it("verify marks and explains the first error, from a text, a file or standard input alike", async () => {
  const typed = await stepwise(["verify", problem, steps.join("\n")]);
  expect(typed.stdout).toMatch(/✗ +1 .*\n.*First error: 3 \* 12 = 38 is false; the right value is 36\./);

  const saved = scratchFile("solution.txt", Buffer.from(`\uFEFF${steps.join("\r\n")}\r\n`, "utf16le"));
  expect((await stepwise(["verify", "-", saved], { input: `${problem}\n` })).stdout).toBe(typed.stdout);
});

it("verify keeps a text's escape codes from the terminal", async () => {
  const { stdout } = await stepwise(["verify", problem, "\u001b[2JThe answer is 31."]);
  expect(stdout).toContain("The answer is 31.");
  expect(stdout).not.toContain("\u001b");
});

it("verify scores a file of requests, and names the line of a bad one", async () => {
  const rows = [
    { ...pens, id: 7 },
    { problem, id: "bad" },
    { problem, solution: "The answer is 31." },
  ];
  const file = scratchFile("requests.jsonl", rows.map((row) => JSON.stringify(row)).join("\n\n"));
  const { code, stdout, stderr } = await stepwise(["verify", file, "--json", "--reference", "31"]);
  const results = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(results).toMatchObject([
    { id: 7, answer_correct: false },
    { id: "bad", error: { param: "steps" } },
    { answer_correct: true },
  ]);
  expect([code, stderr]).toEqual([1, expect.stringContaining("requests.jsonl, line 3")]);
});

it("verify reads CSV from standard input, and names a column that it does not use", async () => {
  const input = `id,problem,solution,refrence\n007,${problem},"${steps.join("\n")}",31\n`;
  const { stdout, stderr } = await stepwise(["verify", "-", "--json"], { input });
  expect(JSON.parse(stdout)).toMatchObject({ id: "007", first_refuted: 0 });
  expect(stderr).toContain("not used: refrence.");
});

it.each([
  [[problem, "soluton.txt"], "Cannot read soluton.txt: there is no such file"],
  [[problem, "./work/soluton"], "Cannot read ./work/soluton: there is no such file"],
  [["-", "-"], "not both"],
  [[problem, "-5 + 3 = -2"], "-- before one that starts with a dash"],
])("verify explains the mistake in %j", async (args, message) => {
  expect(await stepwise(["verify", ...args])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(message),
  });
});

it("solve names the limit that cut every sample off", async () => {
  const llm = await startScriptedLlm({ solution: "3 * 12 = 36, so \\boxed{31}." });
  onTestFinished(() => llm.close());
  const { stdout } = await stepwise(["solve", problem, "--solver-url", llm.url, "--max-sample-tokens", "3"]);
  expect(stdout).toMatch(/Raise --max-sample-tokens.*0 failed, 8 cut off/s);
});

it("solve prints the winner's steps and its answer", async () => {
  const llm = await startScriptedLlm({ solution: "3 * 12 = 36.\n\n36 - 5 = 31, so \\boxed{31}." });
  onTestFinished(() => llm.close());
  const { stdout } = await stepwise(["solve", problem, "--k", "3"], {
    env: { STEPWISE_SOLVER_URL: llm.url },
  });
  expect(stdout).toMatch(/1 +[\d.]+ +3 \* 12 = 36\..*Answer: 31\..*Votes: 31 \(2\)/s);
});

it("serve is ready without calling its solver, refuses a taken port, and exits 0 on SIGTERM", async () => {
  const llm = await startScriptedLlm({ solution: "" });
  onTestFinished(() => llm.close());
  const { url, stop } = await startServer(["--solver-url", llm.url]);
  expect((await fetch(`${url}/ready`)).status).toBe(200);
  expect(llm.requests).toEqual([]);

  const second = await stepwise(["serve", "--port", new URL(url).port]);
  expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining("pass another --port") });
  expect(await stop()).toBe(0);
});
