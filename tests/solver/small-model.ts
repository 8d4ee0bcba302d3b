import { expect } from "vitest";
import { type Path, rootPath, type Solver } from "../../src/core/solver.js";
import { fallbackModel, findModelFile } from "../../src/solver/embedded/model-file.js";
import { cacheDir } from "../support/cache-dir.js";
import { drive } from "./helpers.js";

const countingSteps = (count: number) =>
  Array.from({ length: count }, (_, index) => `Step ${index + 1}: ${index + 1} + 1 = ${index + 2}\n\n`).join(
    "",
  );

/**
 * A pattern that leaves the small model no close choice of token. On free text it has many, and llama.cpp's
 * rounding, which varies with the batch, would settle them differently from one call to the next.
 */
export const counting: Path = { ...rootPath("Start at 1 and add 1 twenty times."), text: countingSteps(4) };

export async function expectGreedyStepsToMatchOneGo(solver: Solver) {
  const { one, usage } = drive(solver, { maxTokens: 36 });
  const whole = await one(counting);
  expect(whole.text.slice(0, countingSteps(6).length)).toBe(countingSteps(6));
  expect(whole).toMatchObject({ state: "cut", tokens: 36 });
  expect(usage).toMatchObject({ calls: 1, completionTokens: 36 });
  const fifth = await one(counting, { until: "step" });
  expect(await one(fifth, { until: "step" })).toMatchObject({ text: countingSteps(6), state: "open" });
}

export async function smallModelPath() {
  const options = { cacheDir, notify: console.error };
  return (await findModelFile(fallbackModel, options, new AbortController().signal)).path;
}
