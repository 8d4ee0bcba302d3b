import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readAnchors } from "../../src/data/anchors.js";
import { problemKey } from "../../src/data/problem-key.js";
import { readDataFiles, readFeedback } from "../../src/training/data-files.js";
import { sampleHeldOut } from "../../src/training/gate/held-out.js";
import { prepareRunData } from "../../src/training/run-data.js";
import { scratchFile, scratchFolder } from "../support/prm.js";

const lines = (rows) => rows.map((row) => JSON.stringify(row)).join("\n");
const file = (rows, name = "rows.jsonl") => scratchFile(name, lines(rows));
const trl = (prompt, labels = [true, false]) => ({ prompt, completions: ["One.", "Two."], labels });
const many = (count, name) => Array.from({ length: count }, (_, index) => trl(`${name} café ${index}?`));
const problemsOf = (...lists) => new Set(lists.flat().map(({ problem }) => problem));
const prepare = (options, formal = []) =>
  prepareRunData({ data: [], gateData: [], seed: 0, notify: () => {}, ...options }, async () => formal);

test("one file may mix layouts, with or without answers, however it was saved", async () => {
  const rows = [
    { problem: "A", solution: "It is 2 + 2 = 4." },
    trl("B"),
    { question: "C", answer: "It is 2+3=<<2+3=5>>5.\n#### 5" },
    { problem: "D", solution: "So $\\boxed{\\frac12}$.", answer: 0.5, level: "Level 1" },
    { problem: "E", steps: ["One."], label: -1 },
    { problem: "No solution", answer: "3" },
    { problem: "Contradicted", solution: "So $\\boxed{4}$.", answer: "3" },
  ];
  const path = scratchFile("mixed.jsonl", `\uFEFF${lines(rows).replaceAll("\n", "\r\n\r\n")}`);
  const notices = [];
  const { worked, labelled, files } = await readDataFiles([path], (notice) => notices.push(notice));

  expect(worked).toEqual([
    { problem: "A", solution: "It is 2 + 2 = 4." },
    { problem: "C", solution: "It is 2+3=<<2+3=5>>5." },
    { problem: "D", solution: "So $\\boxed{\\frac12}$." },
  ]);
  expect([...problemsOf(labelled)]).toEqual(["B", "E"]);
  const sha256 = createHash("sha256").update(readFileSync(path)).digest("hex");
  expect(files).toEqual([{ name: "mixed.jsonl", sha256, rows: 7 }]);
  expect(notices).toEqual([expect.stringContaining("using 5 of 7 rows")]);
});

test.each([
  [[], /has no solutions/],
  [[{ problem: "A", answer: 3 }], /has no solutions/],
  [[trl("A"), { text: "B" }], /line 2 has no problem/],
  [[trl("A", [true])], /line 1.*one label for each/],
])("data that cannot be used is refused: %j", async (rows, message) => {
  await expect(prepare({ data: [file(rows)] })).rejects.toThrow(message);
});

test("the last correction of a solution stands, and no feedback is no error", async () => {
  const rows = [trl("A", [true, true]), trl("B"), { ...trl(" a", [false, false]), id: "x", steps: 2 }];
  const { labelled } = await readFeedback(file(rows));

  expect(labelled.map(({ labels }) => labels)).toEqual([
    [false, false],
    [true, false],
  ]);
  for (const path of [undefined, file([]), join(scratchFolder(), "missing.jsonl")])
    expect(await readFeedback(path)).toEqual({ file: null, labelled: [] });
});

test("a training problem that is also in the gate's set is dropped, and counted", async () => {
  const data = file([trl("GATE  CAFÉ\n0?"), trl("Gate café 0?"), trl("Mine")]);
  const feedback = file([trl("Gate cafe\u0301 １?"), trl("Corrected")]);
  const formal = ["Gate\u00A0café $2$?", "Proved"].map((problem) => ({ problem, steps: [], labels: [] }));
  const run = await prepare({ data: [data], gateData: [file(many(20, "Gate"))], feedback }, formal);

  expect([...problemsOf(Object.values(run.training).flat())]).toEqual(["Mine", "Corrected", "Proved"]);
  expect(run.lineage).toMatchObject({ dropped_problems: 3, generated: { word_problems: 0, formal: 1 } });
  expect(run.heldOut.source).toBe("gate_data");
});

test("problems that differ in their maths stay apart", () => {
  const keys = ["Find 2 + 3.", "Find 2 - 3.", "Find 23.", "Find 2.3.", "Find 2³."].map(problemKey);
  expect(new Set(keys).size).toBe(5);
});

test("gate data that can tell nothing, or that leaves nothing to train on, is refused", async () => {
  const sound = many(30, "Gate").map((row) => ({ ...row, labels: [true, true] }));
  const same = [file(many(30, "Gate"))];

  await expect(prepare({ gateData: [file(many(19, "Gate"))] })).rejects.toThrow(/too small.*has 19, 19/);
  await expect(prepare({ gateData: [file(sound)] })).rejects.toThrow(/too small.*has 30, 0/);
  await expect(prepare({ data: same, gateData: same })).rejects.toThrow(/Every training problem/);
});

test("without gate data, the same share of problems is held out under any seed", async () => {
  const data = [file(many(200, "Own"))];
  const [first, second] = [await prepare({ data }), await prepare({ data, seed: 1 })];

  expect(first.heldOut.source).toBe("data");
  expect(first.training.labelled.length + first.heldOut.solutions.length).toBe(200);
  expect(problemsOf(first.training.labelled, second.heldOut.solutions).size).toBe(200);
});

test("with too little data, generated problems are added and judged on", async () => {
  const [anchor] = await readAnchors();
  const { training, heldOut, lineage } = await prepare({ data: [file([trl("Mine"), trl(anchor.problem)])] });
  const trained = problemsOf(training.worked);

  expect([...problemsOf(training.labelled)]).toEqual(["Mine"]);
  expect(lineage).toMatchObject({ dropped_problems: 1, generated: { word_problems: 1_000 } });
  expect(heldOut.source).toBe("generated");
  expect(heldOut.solutions.some(({ labels }) => labels.includes(false))).toBe(true);
  expect(heldOut.solutions.filter(({ problem }) => trained.has(problem))).toEqual([]);
});

test("a large gate set is cut to a seeded sample", () => {
  const labelled = Array.from({ length: 1_000 }, (_, index) => ({
    problem: `Problem ${index}`,
    steps: ["x".repeat(1_000), "y".repeat(1_000)],
    labels: [true, false],
  }));
  const draw = (seed) => sampleHeldOut("gate_data", { worked: [], labelled }, { seed });

  expect(draw(0).available).toBe(1_000);
  expect(draw(0).solutions.length).toBeLessThanOrEqual(100);
  expect(draw(0)).toEqual(draw(0));
  expect(draw(0)).not.toEqual(draw(1));
});
