import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { expect, it, onTestFinished } from "vitest";
import { packagePath } from "../../src/core/package-path.js";
import { readLabelledSolutions } from "../../src/data/labelled.js";
import { formalItems } from "../../src/label/by-formal.js";
import { formalTask } from "../../src/label/formal/task.js";
import { stepwise } from "../support/cli.js";
import { type Script, sendJson, startScriptedLlm } from "../support/scripted-llm.js";
import { scratch } from "./helpers.js";

async function serve(script: Script) {
  const llm = await startScriptedLlm(script);
  onTestFinished(llm.close);
  return llm;
}

const steps = (n: number) => [
  `Start with ${n} pens.`,
  n % 2 ? "Then a slip." : "Then count.",
  `\\boxed{${n % 2 ? 0 : n}}`,
];
const rows = [1, 2, 3, 4, 5, 6].map((n) => ({ problem: `Count ${n} pens.`, answer: n, steps: steps(n) }));
const labels = rows.map(({ answer }) => (answer % 2 ? [true, false] : [true, true, true]));
const solver: Script["solution"] = ({ prompt, written }) =>
  `Look.\n\nGo on.\n\n\\boxed{${written.includes("slip") ? 0 : /Count (\d)/.exec(prompt)?.[1]}}`;
const judge: Script["solution"] = ({ prompt }) =>
  `<verdict>${/slip|Count 6/.test(prompt) ? 2 : "none"}</verdict>`;

it("resumes rollouts after a kill, and pays again only for the solution in hand", async () => {
  const { input, out, read } = scratch(rows);
  let kill: (() => boolean) | undefined = () => child.kill("SIGKILL");
  const llm = await serve({
    solution: solver,
    intercept: (_, { body }) => body?.messages[0]?.content.includes("Count 4") && kill?.(),
  });
  const args = [
    "label",
    "rollout",
    input,
    "--out",
    out,
    "--solver-url",
    llm.url,
    "--rollouts",
    "2",
    "--concurrency",
    "1",
    "--json",
  ];
  const child = spawn(process.execPath, [packagePath("dist/cli/main.js"), ...args], { stdio: "ignore" });
  expect((await once(child, "exit"))[1]).toBe("SIGKILL");
  expect(read()[0].labels).toEqual(labels[0]);

  kill = undefined;
  const { stdout, stderr } = await stepwise(args);
  expect(stderr).toContain("Found 3 of 6 solutions");
  expect(JSON.parse(stdout)).toMatchObject({
    kept: 6,
    steps: { correct: 12, wrong: 3 },
    usage: { solver_calls: 24 },
  });
  expect((await readLabelledSolutions(out)).map((row) => row.labels)).toEqual(labels);
  expect(llm.stats.calls).toBeLessThanOrEqual(25);

  const changed = await stepwise([...args, "--temperature", "1"]);
  expect(changed).toMatchObject({ code: 1, stderr: expect.stringContaining("begun with --temperature 0.8") });
});

it("keeps what judge and rollouts agree on, and sends each server its own key", async () => {
  const { input, out, results, read } = scratch(rows);
  const [solving, judging] = [await serve({ solution: solver }), await serve({ solution: judge })];
  const servers = ["--solver-url", solving.url, "--solver-key", "sk-solver", "--judge-url", judging.url];
  const { stdout } = await stepwise(["label", "consensus", input, "--out", out, ...servers]);
  expect(stdout).toMatch(/Kept +5\nDropped: judge and rollouts disagree +1/);
  expect(read().map((row) => row.labels)).toEqual(labels.slice(0, 5));
  expect(judging.requests.map(({ headers }) => headers.authorization)).not.toContain("Bearer sk-solver");
  expect(readFileSync(results, "utf8")).not.toContain("sk-solver");
});

it("has the solver judge its own samples, and fails while any solution is left for a failed call", async () => {
  const { input, out, read } = scratch([{ problem: "Count 2 pens." }, { problem: "Count 3 pens." }]);
  const llm = await serve({
    solution: (call) => (call.prompt.includes("<step_1>") ? judge(call) : `Try ${call.seed}.\n\n\\boxed{2}`),
    intercept: (response, { body }) =>
      body?.messages[0]?.content.includes("Count 3") && sendJson(response, 400, {}),
  });
  const run = await stepwise([
    "label",
    "judge",
    input,
    "--out",
    out,
    "--solver-url",
    llm.url,
    "--samples",
    "2",
    "--json",
  ]);
  expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining("try the 2 failed solutions again") });
  expect(JSON.parse(run.stdout)).toMatchObject({ kept: 2, failed: 2, usage: { judge_calls: 2 } });
  expect(read()[1]).toMatchObject({ prompt: "Count 2 pens.", labels: [true, true], source: "judge" });
});

it("spends a budget on the solution that the bundled PRM is least sure of", async () => {
  const refuted = { problem: "Count 2 pens.", steps: ["2 + 2 = 5 pens.", "\\boxed{5}"] };
  const open = { problem: "Count 2 pens.", steps: ["There is one pen, and one more.", "\\boxed{2}"] };
  const { folder, input, out, read } = scratch([refuted, open]);
  const llm = await serve({ solution: judge });
  const flags = [
    "--least-sure",
    "--budget",
    "1",
    "--concurrency",
    "1",
    "--threads",
    "1",
    "--data-dir",
    folder,
  ];
  const { stdout } = await stepwise([
    "label",
    "judge",
    input,
    "--out",
    out,
    "--judge-url",
    llm.url,
    ...flags,
  ]);
  expect(stdout).toContain("Raise --budget");
  expect(read().map((row) => row.completions[0])).toEqual([open.steps[0]]);
});

it("labels generated problems of both kinds, and adds to them under a larger count", async () => {
  const { out, read } = scratch();
  await stepwise(["label", "formal", "--count", "2", "--out", out]);
  const first = read();
  const { stdout } = await stepwise(["label", "formal", "--count", "8", "--out", out, "--json"]);
  expect(JSON.parse(stdout)).toMatchObject({ kept: 8, usage: { solver_calls: 0 } });
  expect(read().slice(0, 2)).toEqual(first);
  expect(first.map((row) => row.kind)).toEqual(["logic", "word"]);
  expect(new Set((await readLabelledSolutions(out)).flatMap((row) => row.labels))).toEqual(
    new Set([true, false]),
  );
});

it("labels a solver's steps with Z3, and counts those that it cannot read", async () => {
  const { out, read } = scratch();
  const task = formalTask("logic", formalItems(1, ["logic"], 0)[0].seed);
  const written = task.generatedSteps().join("\n\n");
  const llm = await serve({
    solution: ({ prompt }) => (prompt.includes(task.problem) ? written : "Who can say?"),
  });
  const flags = ["--kind", "logic", "--steps-from", "solver", "--solver-url", llm.url, "--json"];
  const { stdout } = await stepwise(["label", "formal", "--count", "2", "--out", out, ...flags]);
  expect(JSON.parse(stdout)).toMatchObject({
    kept: 1,
    dropped: { undecided: 1 },
    usage: { solver_calls: 2 },
  });
  expect(read()[0].completions.join("\n")).toBe(task.generatedSteps().join("\n"));
});
