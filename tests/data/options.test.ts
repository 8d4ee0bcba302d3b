import { expect, it } from "vitest";
import { isCorrect } from "../../src/data/answer-form.js";
import { readProblems } from "../../src/data/problems.js";
import { scratchFile } from "../support/prm.js";

const read = async (row) =>
  (await readProblems(scratchFile("rows.jsonl", JSON.stringify({ question: "Which is even?", ...row }))))[0];
const options = ["1", "3", "2"];

it.each([
  { options, answer: "C" },
  { options, answer: "(c)" },
  { options, answer: 2 },
  { options, answer_index: 2 },
  { options: [1, 3, 2], answer: "2" },
  { options: ["A)1", "B)3", "C)2"], answer: "C" },
  { options: { A: "1", B: "3", C: "2" }, answer: "C" },
  { choices: options, answer: 2 },
  { choices: { label: ["1", "2", "3"], text: options }, answerKey: "3" },
])("poses the options of %j", async (row) => {
  const problem = await read(row);
  expect(problem).toMatchObject({
    problem: "Which is even?\n\n(A) 1\n(B) 3\n(C) 2",
    answer: "C",
    form: "choice",
  });
  expect(["C", "2", "B", "3"].map((answer) => isCorrect(problem, answer))).toEqual([
    true,
    true,
    false,
    false,
  ]);
});

it.each([
  [{ choices: options, answer: 1 }, { answer: "B" }],
  [{ options, answer: 1 }, { answer: "A" }],
  [
    { options, answer: "AC" },
    { answer: "A, C", form: "choices" },
  ],
  [{ options: ["good", "bad", "cab", "ugly"], answer: "bad" }, { answer: "B" }],
  [
    { options: [], answer: 2 },
    { problem: "Which is even?", answer: "2", form: "value" },
  ],
])("reads the answer of %j", async (row, expected) => {
  expect(await read(row)).toMatchObject(expected);
});

it.each([
  [{ options, answer: "D" }, "names none of the options"],
  [{ choices: options, answer: 3 }, "names none of the options"],
  [{ options: { temperature: 0 }, answer: "2" }, "`options"],
])("refuses %j", async (row, message) => {
  await expect(read(row)).rejects.toThrow(message);
});
