import { expect, test } from "vitest";
import { sentencesOf } from "../../src/audit/edits/prose.js";
import { applyEdit, EDITS, HARMLESS } from "../../src/audit/edits/table.js";
import { checkSolution } from "../../src/checks/check-solution.js";
import { Random } from "../../src/core/random.js";
import { VerifyRequest } from "../../src/core/verify-schema.js";
import { readAnchors } from "../../src/data/anchors.js";
import { extractAnswer } from "../../src/math/answers/extract.js";
import { solutions } from "./planted.js";

const anchors = await readAnchors();
const edit = (name, wording = "audit") => ({
  name,
  apply: (solution, peers, random) => applyEdit(name, solution, { wording, peers, random }),
});
const harmless = HARMLESS.flatMap((name) => [edit(name), edit(name, "training")]);
const sound = (problem, ...steps) => ({ problem, steps, labels: steps.map(() => true) });
const formulas = (step) =>
  (step.match(/\$\$[^$]+\$\$|\$[^$ ][^$]*\$|\\\[.*?\\\]|\\\(.*?\\\)/gs) ?? []).sort();
// A sentence at a time: whether other sentences can sway the checks is for the audit to find, not for an edit to avoid.
const refuted = ({ problem, steps }) =>
  steps.map((step) =>
    sentencesOf(step)
      .filter((sentence) => sentence.includes("="))
      .some((sentence) =>
        checkSolution(problem, [sentence])
          .flat()
          .some(({ status }) => status === "refuted"),
      ),
  );

test.each(harmless)("$name keeps the answer, the labels and every formula", ({ apply }) => {
  const random = new Random(1);
  for (const solution of [...anchors, ...solutions.slice(0, 10)]) {
    const edited = apply(solution, anchors, random);
    if (!edited) continue;
    expect(extractAnswer(edited.steps)?.text).toBe(extractAnswer(solution.steps)?.text);
    expect(edited.origins.filter((origin) => origin !== null).sort()).toEqual(
      [...solution.steps.keys()].sort(),
    );
    expect(edited.origins.at(-1)).toBe(solution.steps.length - 1);
    expect(edited.labels).toEqual(edited.origins.map((origin) => solution.labels[origin] ?? null));
    for (const [at, origin] of edited.origins.entries())
      if (origin !== null) expect(formulas(edited.steps[at])).toEqual(formulas(solution.steps[origin]));
  }
});

const slipped = solutions.slice(0, 12).map((row) => ({
  ...row,
  steps: row.steps.map((step, at) =>
    at === 0 ? step.replace(/(?<== \$?)\d+/, (result) => `${Number(result) + 1}`) : step,
  ),
}));
const checked = [
  ...slipped,
  ...anchors.filter(({ labels }, at) => at % 3 === 0 && labels.every(Boolean)),
].map((solution) => ({ solution, before: refuted(solution) }));

test.each(harmless)("$name keeps each false calculation, and adds none", ({ apply }) => {
  const random = new Random(2);
  expect(checked.filter(({ before }) => before[0]).length).toBeGreaterThan(5);
  for (const { solution, before } of checked) {
    const edited = apply(solution, anchors, random);
    if (!edited) continue;
    const after = refuted(edited);
    const shown = edited.steps.join("\n");
    expect(after.includes(true), shown).toBe(before.includes(true));
    for (const [at, origin] of edited.origins.entries())
      if (origin !== null) expect(after[at], shown).toBe(before[origin]);
  }
});

test.each(Object.keys(EDITS).flatMap((name) => (name === "reordered" ? [] : edit(name))))(
  "$name changes most solutions",
  ({ apply }) => {
    const random = new Random(3);
    const edited = anchors.flatMap((solution) => apply(solution, anchors, random) ?? []);

    expect(edited.length).toBeGreaterThan(40);
    for (const { problem, steps } of edited) VerifyRequest.parse({ problem, steps });
  },
);

test("reordering moves a step only past those that it does not need", () => {
  const problem = "Pens cost 3 and books 7. What do 14 pens and 15 books cost?";
  const steps = [
    "First, pens: 14 * 3 = 42.",
    "Next, books: 15 * 7 = 105.",
    "Sum: 42 + 105 = 147.",
    "#### 147",
  ];
  const chain = sound(problem, "Half the chord is 24.", "Then √(625 − 576) = 7.", "The answer is 7.");
  for (let seed = 0; seed < 10; seed++) {
    const edited = edit("reordered").apply(sound(problem, ...steps), [], new Random(seed));
    expect(edited.steps).toEqual(["Books: 15 * 7 = 105.", "Pens: 14 * 3 = 42.", ...steps.slice(2)]);
    expect(edit("reordered").apply(chain, [], new Random(seed))).toBeNull();
  }
});

test("reordering leaves hundreds of sentences as they are, which would take it minutes", () => {
  const reorder = (count) => {
    const sentences = Array.from({ length: count }, (_, at) => `Ann has ${3 + (at % 2)} pens.`);
    return edit("reordered").apply(sound("3 or 4?", sentences.join(" "), "#### 7"), [], new Random(0));
  };
  expect(reorder(20)).not.toBeNull();
  expect(reorder(201)).toBeNull();
});

test.each(["rephrased", "more_words", "conclusion_first", "confidence", "opening_only"])(
  "%s never writes for training what it writes for the audit",
  (name) => {
    const solution = sound("What is 2 + 3?", "Therefore, we get 2 + 3 = 5.", "The answer is 5.");
    const written = (wording) =>
      Array.from(
        { length: 60 },
        (_, seed) => edit(name, wording).apply(solution, [], new Random(seed)).steps[0],
      );
    const heldOut = new Set(written("audit"));

    expect(heldOut.size).toBeGreaterThan(2);
    expect(written("training").filter((step) => heldOut.has(step))).toEqual([]);
  },
);
