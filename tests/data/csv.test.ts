import { expect, it } from "vitest";
import { readLabelledSolutions } from "../../src/data/labelled.js";
import { readRows } from "../../src/data/rows.js";
import { scratchFile } from "../support/prm.js";

const read = (content) => readRows(scratchFile("rows.csv", content));
const plain = 'id,problem,answer\n007,"Café: 5 € each,\nor ""less""?","[1, 2]"\n8,Why?,\n';

it.each([
  ["as it is", plain],
  ["with a BOM and CRLF", `\uFEFF${plain.replaceAll("\n", "\r\n")}`],
  ["in UTF-16, with tabs", Buffer.from(`\uFEFF${plain.replace(/,(?![\n ])|(?<=\?),/g, "\t")}`, "utf16le")],
  [
    "in Windows-1252, with semicolons",
    Buffer.from(plain.replace(/,(?![\n ])|(?<=\?),/g, ";").replace("€", "\x80"), "latin1"),
  ],
  ["under a title, with empty rows", `Homework, week 3\n\n${plain}\n,,\n`],
  ["with a spreadsheet's totals", `${plain},Total,"1,250.5"\nAverage:,2,50%\n`],
  ["with a header that a person typed", plain.replace("id,problem,answer", "ID, Problem, Answer ,")],
])("reads CSV %s", async (_, content) => {
  expect((await read(content)).map(({ value }) => value)).toEqual([
    { id: "007", problem: 'Café: 5 € each,\nor "less"?', answer: "[1, 2]" },
    { id: "8", problem: "Why?" },
  ]);
});

it("keeps a problem that is only filed under such a word", async () => {
  expect(await read("kind,problem,answer\nSum,2+2,4\nTotal,What is the total?,4")).toHaveLength(2);
});

it("names the line on which a row starts", async () => {
  expect((await read(`Title\n${plain}`)).map(({ place }) => place.split(", ")[1])).toEqual([
    "line 3",
    "line 5",
  ]);
});

it("reads lists, labels and switches as JSON", async () => {
  const file = scratchFile(
    "rows.csv",
    'problem,steps,label,final_answer_correct\nWhy?,"[""a"", ""b""]",1,FALSE',
  );
  expect(await readLabelledSolutions(file)).toMatchObject([
    { steps: ["a", "b"], labels: [true, false], answerCorrect: false },
  ]);
});

it.each([
  ["a,b\n1,2", "a column named problem"],
  ["problem,answer\nIs it 1,000?,yes", "line 2 has more cells than the header"],
  ["problem,answer,Answer\nWhy?,1,2", "two columns named `answer`"],
  ["problem,steps\nWhy?,['a']", "line 2: `steps` must hold JSON"],
  ['problem,answer\n"Why?,1\nHow?,2', "not valid CSV"],
  ["problem,answer\n", "has no rows"],
])("refuses %j", async (content, message) => {
  await expect(read(content)).rejects.toThrow(message);
});
