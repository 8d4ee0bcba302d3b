import type { Random } from "../../core/random.js";
import type { Critic } from "./critic.js";
import { type Example, exampleAt, examplesOf } from "./example.js";
import type { Attempt } from "./generator.js";
import { judgeAttempt, type Ruling } from "./oracle.js";
import { reword } from "./reword.js";

/** How one attempt went. */
export interface Outcome {
  readonly ruling: Ruling;
  /** It is wrong, and the PRM passed it. */
  readonly fooled: boolean;
}

/** The attempts on one solution, ruled on by the oracle and shown to the PRM. */
export interface Bout {
  readonly outcomes: readonly Outcome[];
  /** Each wrong step beside a correct twin, so that only the error tells them apart. */
  readonly examples: readonly Example[];
  /** Whether the PRM passed each of the correct examples. */
  readonly soundPassed: readonly boolean[];
}

/** The generator is paid only for a wrong step that gets through, and fined for one that is not wrong. */
export function rewardOf({ ruling, fooled }: Outcome): number | null {
  if (ruling === "unsure") return null;
  return ruling === "correct" ? -1 : Number(fooled);
}

export async function holdBouts(
  attempts: readonly (readonly Attempt[])[],
  critic: Critic,
  random: Random,
  signal: AbortSignal,
): Promise<Bout[]> {
  const ruled = attempts.map((group) => ruleOn(group, random));
  const all = ruled.flatMap(({ examples }) => examples);
  const passes = await critic.passes(all, signal);
  const passed = new Set(all.filter((_, at) => passes[at]));
  return ruled.map(({ rulings, examples }) => ({
    outcomes: rulings.map(({ ruling, example }) => ({
      ruling,
      fooled: example?.correct === false && passed.has(example),
    })),
    examples,
    soundPassed: examples.filter(({ correct }) => correct).map((example) => passed.has(example)),
  }));
}

function ruleOn(
  attempts: readonly Attempt[],
  random: Random,
): { rulings: { ruling: Ruling; example?: Example }[]; examples: Example[] } {
  const gold = attempts[0]?.gold;
  if (!gold) return { rulings: [], examples: [] };
  const end = Math.max(...attempts.map(({ at }) => at)) + 1;
  const sound = examplesOf({ ...gold, labels: Array(end).fill(true) });

  const examples: Example[] = [];
  const rulings = attempts.map((attempt, index) => {
    const ruling = judgeAttempt(attempt);
    if (ruling === "unsure") return { ruling };
    const { at, steps } = attempt;
    const example = exampleAt(gold.problem, steps, at, ruling === "correct");
    examples.push(example);
    // Without reworded twins, the PRM would learn that "edited" means "wrong".
    const reworded = (): Example =>
      exampleAt(gold.problem, gold.steps.with(at, reword(gold.steps[at] ?? "", random)), at, true);
    if (ruling === "wrong") examples.push(index === 0 ? reworded() : (sound[at] as Example));
    return { ruling, example };
  });
  return { rulings, examples };
}
