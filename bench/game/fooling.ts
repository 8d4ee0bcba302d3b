import { mean } from "../../src/core/numbers.js";
import { type Judged, labelledSteps } from "../../src/eval/steps/scored.js";
import { EditGenerator } from "../../src/training/game/edit-generator.js";
import { menuOf } from "./arms.js";
import type { Position } from "./material.js";

const FALSE_ALARMS = 0.1;
const ROUNDS = 30;
/** Its rate is taken over the last of them. */
const COUNTED = 10;

/**
 * How often a new generator fools a head on each position, at the threshold that flags a tenth of the sound steps.
 * It learns on the very positions that it is judged on, which the head has never seen. `rows` are those positions' `solutionsOf`, scored.
 */
export async function foolingRates(
  positions: readonly Position[],
  rows: readonly Judged[],
  seed: number,
): Promise<number[]> {
  const sound = labelledSteps(rows).filter(({ positive }) => positive);
  const threshold =
    sound.map(({ score }) => score).sort((a, b) => a - b)[Math.floor(FALSE_ALARMS * sound.length)] ?? 0;
  const keyOf = (problem: string, steps: readonly string[]): string => JSON.stringify([problem, steps]);
  const passed = new Set(
    rows
      .filter(({ scores }) => (scores?.at(-1) ?? 0) >= threshold)
      .map((row) => keyOf(row.problem, row.steps)),
  );
  const generator = new EditGenerator(seed, {
    edits: menuOf,
    varied: false,
    learning: { learning_rate: 0.01 },
  });
  const rates: number[][] = [];
  while (rates.length < ROUNDS) {
    const rewards = (await generator.propose(positions)).map((attempts) =>
      attempts.map(({ reference, steps, at }) =>
        Number(passed.has(keyOf(reference.problem, steps.slice(0, at + 1)))),
      ),
    );
    await generator.learn(rewards);
    rates.push(rewards.map(mean));
  }
  return positions.map((_, at) => mean(rates.slice(-COUNTED).map((round) => round[at] as number)));
}
