import { expect, it } from "vitest";
import { shownTo } from "../../src/training/shown.js";
import { buildTrees } from "../../src/training/trees.js";

/** A token for each character. */
const ids = (text) => [...text].map((character) => character.charCodeAt(0));
const build = (solutions, context = 10_000) =>
  buildTrees(
    solutions.map((each) => shownTo({}, each)),
    { problem: ids, step: ids },
    context,
  );
const shape = (tree) => tree.map(({ ids, parent, label }) => [String.fromCharCode(...ids), parent, label]);

it("supervises exactly the labelled steps", () => {
  expect(build([{ problem: "p", steps: ["a", "b"], labels: [true, false] }]).map(shape)).toEqual([
    [
      ["p", -1, null],
      ["a", 0, 1],
      ["b", 1, 0],
    ],
  ]);
});

it("writes a shared prefix once, and averages labels that disagree", () => {
  const trees = build([
    { problem: "p", steps: ["a", "b"], labels: [true, false] },
    { problem: "p", steps: ["a", "c", "unlabelled"], labels: [false, true, null] },
  ]);
  expect(trees.map(shape)).toEqual([
    [
      ["p", -1, null],
      ["a", 0, 0.5],
      ["b", 1, 0],
      ["c", 1, 1],
    ],
  ]);
});

it("repeats a prefix, but not its label, where a tree grows too large", () => {
  const solutions = ["x", "y"].map((letter) => ({
    problem: "p",
    steps: ["a", letter.repeat(900)],
    labels: [true, false],
  }));
  expect(build(solutions).map((tree) => tree.map(({ label }) => label))).toEqual([
    [null, 1, 0],
    [null, null, 0],
  ]);
});

it("leaves out steps past the context, and never cuts one", () => {
  const [tree] = build([{ problem: "p", steps: ["aa", "bb"], labels: [true, false] }], 4);
  expect(shape(tree).map(([text]) => text)).toEqual(["p", "aa"]);
});
