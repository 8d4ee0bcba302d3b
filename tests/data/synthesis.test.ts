import { describe, expect, it } from "vitest";
import { checkSolution } from "../../src/checks/check-solution.js";
import { Random } from "../../src/core/random.js";
import { proseSource } from "../../src/data/synthesis/prose-source.js";
import { ratedSources } from "../../src/data/synthesis/rated-source.js";
import { render } from "../../src/data/synthesis/style.js";
import { wordSource } from "../../src/data/synthesis/word-source.js";
import { Corpus } from "../../src/training/corpus.js";
import { scratchFile } from "../support/prm.js";

const problem = "Ada has 6 crates of 15 jars. She breaks 5, and sells the rest at $8. What does she earn?";
const solution = [
  "She has 6 crates * 15 jars = <<6*15=90>>90 jars",
  "That leaves 90 - 5 = <<90-5=85>>85 of the 90 jars.",
  "She earns 85 * $8 = $<<85*8=680>>680",
].join("\n");
const seeds = Array.from({ length: 200 }, (_, seed) => seed);
const flawedOf = (source) => seeds.flatMap((seed) => source.flawed(new Random(seed)) ?? []);
const refutedSteps = ({ problem, steps }) =>
  checkSolution(problem, steps).flatMap((checks, step) =>
    checks.some((check) => check.status === "refuted") ? step : [],
  );

describe("a word problem", () => {
  const source = wordSource(problem, solution);
  const sound = source.sound(new Random(0));

  it("stays sound in every style", () => {
    const examples = seeds.slice(0, 60).map((seed) => render(sound, 2, seed));
    expect(examples.flatMap(refutedSteps)).toEqual([]);
    expect(examples.flatMap(({ labels }) => labels).every(Boolean)).toBe(true);
    expect(new Set(examples.map(({ steps }) => steps.join())).size).toBeGreaterThan(40);
  });

  it("gets errors that change the answer, start where they are labelled, and are carried through", () => {
    const drafts = flawedOf(source);
    expect(drafts.length).toBeGreaterThan(80);
    for (const draft of drafts) {
      expect(draft.answer).not.toBe("680");
      expect(sound.lines).toEqual(expect.arrayContaining(draft.lines.slice(0, draft.wrongAt)));
      expect(sound.lines).not.toContain(draft.lines[draft.wrongAt]);
      expect([[], [draft.wrongAt]]).toContainEqual(refutedSteps({ problem, steps: draft.lines }));
    }
  });

  it("shares a flawed solution's first steps with its sound twin, and labels none after the error", () => {
    for (const [seed, draft] of flawedOf(source)
      .filter(({ lines }) => lines.length === 3)
      .entries()) {
      const { steps, labels } = render(draft, 2, seed);
      const wrong = labels.indexOf(false);
      expect(steps.slice(0, wrong)).toEqual(render(sound, 2, seed).steps.slice(0, wrong));
      expect(labels).toEqual(labels.map((_, step) => (step > wrong ? null : step < wrong)));
    }
  });

  it("is passed over where its calculations cannot be followed", () => {
    expect(wordSource(problem, "She has 6 * 16 = <<90=90>>90 jars.")).toBeNull();
  });
});

it("a solution in LaTeX is changed first at the line that is labelled wrong", () => {
  const text = "We have $3x + 4 = 25$. Subtracting gives \\[3x = 21.\\] So $x = \\boxed{7}$.";
  const source = proseSource("Solve $3x + 4 = 25$.", text);
  const { lines, answer } = source.sound(new Random(0));
  expect([lines.length, answer]).toEqual([3, "7"]);
  const drafts = flawedOf(source);
  expect(drafts.length).toBeGreaterThan(80);
  for (const draft of drafts)
    expect(draft.lines.findIndex((line, at) => line !== lines[at])).toBe(draft.wrongAt);
});

it("rated steps are joined into sound solutions, and into ones with a step that was rated wrong", () => {
  const [source] = ratedSources([
    { problem: "p", steps: ["One.", "Bad."], labels: [true, false] },
    { problem: "p", steps: ["One.", "Two.", "Three.\n\n# Answer\n\n3"], labels: [null, true, true] },
  ]);
  expect(source.sound(new Random(0))).toMatchObject({ lines: ["One.", "Two.", "Three."], answer: "3" });
  expect(flawedOf(source)[0]).toMatchObject({ lines: ["One.", "Bad."], wrongAt: 1, answer: null });
});

it("the corpus keeps each problem on one side of its split, and repeats from a seed", async () => {
  const rows = seeds
    .slice(0, 40)
    .map((n) => JSON.stringify({ question: `${problem} (${n})`, answer: `${solution}\n#### 680` }));
  const { trained, heldOut } = (
    await Corpus.read([scratchFile("a.jsonl", rows.join("\n"))], false, () => {})
  ).split(0.3);
  const [seen, unseen] = [trained.contrasts(1), heldOut.natural(1)].map(
    (part) => new Set(part.map((row) => row.problem)),
  );
  expect(seen.size + unseen.size).toBe(40);
  expect([...unseen].filter((each) => seen.has(each))).toEqual([]);
  expect(unseen.size).toBeGreaterThan(3);
  expect(trained.contrasts(1)).toEqual(trained.contrasts(1));
});

it("the corpus leaves out a solution that misses its answer, and counts it", async () => {
  const rows = ["7", "8"].map((answer) =>
    JSON.stringify({ problem: `Is it ${answer}?`, solution: "$1 << 5$, so $\\boxed{7}$.", answer }),
  );
  const notices = [];
  const corpus = await Corpus.read([scratchFile("a.jsonl", rows.join("\n"))], false, (notice) =>
    notices.push(notice),
  );
  expect(new Set(seeds.flatMap((seed) => corpus.contrasts(seed)).map((row) => row.problem))).toEqual(
    new Set(["Is it 7?"]),
  );
  expect(notices).toEqual([expect.stringContaining("using 1 of 2 rows")]);
});

it.each([false, true])(
  "labels win over a `solution` column, and edits go with their original (restyle: %s)",
  async (restyle) => {
    const rows = seeds.slice(0, 30).map((n) =>
      JSON.stringify({
        problem: `Edit ${n}`,
        original_problem: "One",
        solution: "x",
        steps: ["a", "b"],
        error_steps: [1],
      }),
    );
    const parts = (await Corpus.read([scratchFile("a.jsonl", rows.join("\n"))], restyle, () => {})).split(
      0.5,
    );
    expect([parts.trained.isEmpty, parts.heldOut.isEmpty].sort()).toEqual([false, true]);
  },
);
