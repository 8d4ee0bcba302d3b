import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { z } from "zod";
import { runItems } from "../../src/data/run-items.js";
import { sample } from "../../src/eval/sample.js";
import { never, scratchFile, scratchFolder } from "../support/prm.js";

const newFile = () => join(scratchFolder(), "runs", "results.jsonl");

/** Returns the items that had to be worked on. */
async function run(results: string, items: number[], setup = "first") {
  const worked: number[] = [];
  const work = async (item: number) => {
    if (item < 0) throw new Error("Bad item.");
    worked.push(item);
    return 2 * item;
  };
  const doubled = await runItems({ setup, items, schema: z.number(), work }, { results }, never);
  expect(doubled).toEqual(items.map((item) => 2 * item));
  return worked;
}

it("works only on new or changed items, and on equal ones once", async () => {
  const file = newFile();
  expect(await run(file, [1, 2, 1])).toEqual([1, 2]);
  expect(await run(file, [3, 2, 1])).toEqual([3]);
});

it("neither uses nor loses the results of another setup", async () => {
  const file = newFile();
  await run(file, [1]);
  expect(await run(file, [1], "second")).toEqual([1]);
  expect(await run(file, [1])).toEqual([]);
});

it("stops at a failure, and keeps what was finished", async () => {
  const file = newFile();
  await expect(run(file, [1, -1, 2])).rejects.toThrow("Bad item.");
  expect(await run(file, [1, 2])).toEqual([2]);
});

it("survives a last line torn at any byte", async () => {
  const file = newFile();
  await run(file, [1, 22]);
  const whole = readFileSync(file, "utf8");
  for (let end = whole.indexOf("\n") + 1; end < whole.length - 1; end++) {
    writeFileSync(file, whole.slice(0, end));
    expect([await run(file, [1, 22]), await run(file, [1, 22])]).toEqual([[22], []]);
  }
});

it.each([
  ['{"problem": "Data, given by mistake"}', /line 1 is not a saved result/],
  ["Some notes", /line 1 is not a saved result/],
  ['{"stepwise_results":2}\n', /has format 2.*Upgrade Stepwise/],
])("leaves alone a file that holds %j", async (content, message) => {
  const file = scratchFile("other.jsonl", content);
  await expect(run(file, [1])).rejects.toThrow(message);
  expect(readFileSync(file, "utf8")).toBe(content);
});

it("a larger sample holds the smaller one, so raising the limit resumes", () => {
  const items = [...Array(100).keys()];
  expect(sample(items, 20, 3)).toEqual(expect.arrayContaining(sample(items, 5, 3)));
  expect(sample(items, 5, 3)).not.toEqual(sample(items, 5, 4));
  expect(sample(items, undefined, 3)).toEqual(items);
});
