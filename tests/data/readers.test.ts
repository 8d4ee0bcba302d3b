import { parquetWriteBuffer } from "hyparquet-writer";
import { describe, expect, it } from "vitest";
import { readLabelledSolutions } from "../../src/data/labelled.js";
import { readPools } from "../../src/data/pools.js";
import { readProblems } from "../../src/data/problems.js";
import { jsonLines } from "../eval/helpers.js";
import { scratchFile } from "../support/prm.js";

const problem = "What is 2 + 3, doubled?";
const steps = ["2 + 3 = 5.", "5 * 2 = 11.", "The answer is 11."];
const row = { id: "sums-4", problem, steps, label: 1 };

describe("labelled steps", () => {
  it.each([
    ["ProcessBench", row, { split: "sums", labels: [true, false, null] }],
    ["a sound solution", { ...row, split: "x", label: -1 }, { split: "x", labels: [true, true, true] }],
    [
      "TRL",
      { prompt: problem, completions: steps, labels: [true, false, 1] },
      { labels: [true, false, true] },
    ],
    [
      "PRMBench",
      { problem, steps, error_steps: [0, 2], kind: "slip" },
      { kind: "slip", labels: [false, null, false] },
    ],
    [
      "PRMBench as published, which counts from 1",
      { modified_question: problem, modified_process: steps, error_steps: [2], classification: "slip" },
      { kind: "slip", labels: [true, false, null] },
    ],
  ])("reads %s", async (_, given, expected) => {
    expect(await readLabelledSolutions(jsonLines(given))).toMatchObject([{ problem, steps, ...expected }]);
  });

  it("reads PRM800K as the path taken and its branches, labelling each step once", async () => {
    const rated = (text: string, rating: number | null) => ({ text, rating });
    const turns = [
      { completions: [rated("a", -1), rated("b", 0), rated("unrated", null)], chosen_completion: 1 },
      { completions: [rated("c", -1)], chosen_completion: null, human_completion: { text: "d" } },
      { completions: [rated("e", -1)], chosen_completion: null, human_completion: null },
    ];
    const file = jsonLines({ question: { problem }, label: { steps: turns } });
    expect(await readLabelledSolutions(file)).toMatchObject([
      { steps: ["b", "d"], labels: [true, true] },
      { steps: ["a"], labels: [false] },
      { steps: ["b", "c"], labels: [null, false] },
      { steps: ["b", "d", "e"], labels: [null, null, false] },
    ]);
  });

  it("reads the same from JSON, Parquet, and JSON Lines with a BOM, CRLF and blank lines", async () => {
    const line = JSON.stringify(row);
    const columnData = Object.entries({ ...row, label: 1n }).map(([name, value]) => ({
      name,
      data: [value, value],
    }));
    const files = [
      scratchFile("rows.json", JSON.stringify([row, row], null, 2)),
      scratchFile("rows.jsonl", `\uFEFF${line}\r\n\r\n${line}\r\n\r\n`),
      scratchFile("rows.parquet", new Uint8Array(parquetWriteBuffer({ columnData }))),
    ];
    const expected = { problem, steps, split: "sums", labels: [true, false, null] };
    for (const file of files) expect(await readLabelledSolutions(file)).toMatchObject([expected, expected]);
  });

  it.each([
    [{ ...row, label: 3 }, /line 2 is not valid: `label` must be the index/],
    [{ ...row, steps: "one text" }, /line 2 is not valid: `steps` must be a list/],
    [{ problem, steps, error_steps: [3] }, /line 2 is not valid: `error_steps`/],
    [{ ...row, recorded: { big: [7] } }, /line 2 is not valid: `recorded/],
    [{ ...row, problem: " " }, /line 2 is not valid: `problem` must not be blank/],
    [null, /line 2 has no step labels/],
  ])("names the line of a bad row: %j", async (bad, message) => {
    await expect(readLabelledSolutions(jsonLines(row, bad))).rejects.toThrow(message);
  });

  it.each([
    ['\n[\n{"label": 1},\n{"label": NaN},\n{"label": 2}\n]\n', 4],
    ['[\n{"label": 1},\n]\n', 3],
    ['[\n{"label": 1,},\n{}]', 2],
    ['[\n{"label": 1},\n{"label":\n', 3],
  ])("names the line at which the JSON list %j breaks", async (text, line) => {
    await expect(readLabelledSolutions(scratchFile("rows.json", text))).rejects.toThrow(
      `line ${line} is not JSON`,
    );
  });

  it("refuses a Parquet file that was cut short", async () => {
    await expect(readLabelledSolutions(scratchFile("cut.parquet", "PAR1 and no more"))).rejects.toThrow(
      "cannot be read as Parquet",
    );
  });
});

describe("problems", () => {
  const worked = "2 + 3 = <<2+3=5>>5\nTwice is 10";
  it.each([
    ["GSM8K", { question: problem, answer: `${worked}\n#### 10` }, { solution: worked }],
    ["MATH", { problem, solution: "So $\\boxed{10}$.", type: "Algebra" }, { solution: "So $\\boxed{10}$." }],
    ["a number for an answer", { problem, answer: 10 }, {}],
    ["JEEBench", { problem, answer: "AC", answer_type: "MCQ(multiple)" }, { answer: "AC", form: "choices" }],
    ["a type spelt loosely", { problem, answer: "10", answer_type: "mcq (Multiple)." }, { form: "choices" }],
    ["JEEBench as published", { question: problem, gold: "10", type: "Numeric" }, { form: "decimal" }],
    [
      "OlympiadBench",
      { question: problem, final_answer: ["10"], is_multiple_answer: true, unit: "km" },
      { form: "values", unit: "km" },
    ],
    ["PRM800K", { labeler: "x", question: { problem, ground_truth_answer: "10" } }, {}],
  ])("reads %s", async (_, given, expected) => {
    expect(await readProblems(jsonLines(given))).toEqual([
      { problem, answer: "10", form: "value", ...expected },
    ]);
  });

  it("names a row with no answer", async () => {
    await expect(readProblems(jsonLines({ problem, solution: "Easy." }))).rejects.toThrow(
      /line 1 is not valid: `answer` is missing/,
    );
  });
});

it("reads a pool without its calculator notes", async () => {
  const file = jsonLines({ problem, answer: 10, candidates: [{ text: "5*2=<<5*2=10>>10" }, "Ten."] });
  expect(await readPools(file)).toMatchObject([
    { answer: "10", candidates: [{ text: "5*2=10" }, { text: "Ten." }] },
  ]);
});
