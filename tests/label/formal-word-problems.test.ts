import { describe, expect, it } from "vitest";
import { Random } from "../../src/core/random.js";
import { generateWordProblem } from "../../src/label/formal/word-problems.js";
import { extractAnswer } from "../../src/math/answers/extract.js";
import { inspect } from "../../src/prm/inspect.js";
import { prepare } from "../../src/prm/prepare.js";

const problems = Array.from({ length: 300 }, (_, seed) => generateWordProblem(new Random(seed)));

describe("generated word problems", () => {
  it("have solutions whose every calculation the exact checks verify", () => {
    for (const { problem, solution, answer } of problems) {
      const steps = solution.split("\n");
      const statuses = inspect(prepare({ problem, steps }, {})).checks.map((checks) =>
        checks.map(({ status }) => status),
      );
      expect(statuses.flat(), solution).not.toContain("refuted");
      for (const step of statuses.slice(0, -1)) expect(step, solution).toContain("verified");
      expect(extractAnswer(steps)).toEqual({ text: answer, marked: true });
    }
  });

  it("take two to five calculations, the last of which gives the answer", () => {
    const calculations = problems.map(({ solution }) => solution.match(/= \d+/g));
    expect(new Set(calculations.map(({ length }) => length))).toEqual(new Set([2, 3, 4, 5]));
    expect(calculations.map((results) => results.at(-1))).toEqual(
      problems.map(({ answer }) => `= ${answer}`),
    );
  });

  it("differ in more than their numbers, and repeat for a seed", () => {
    expect(new Set(problems.map(({ problem }) => problem.replace(/\d+/g, ""))).size).toBeGreaterThan(290);
    expect(generateWordProblem(new Random(7))).toEqual(problems[7]);
  });
});
