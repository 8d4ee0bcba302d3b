import type { Random } from "../../core/random.js";
import type { ReferenceSolution } from "../../data/injector/rewrite.js";
import type { Discriminator } from "./discriminator.js";
import type { Example } from "./example.js";
import type { Attempt } from "./generator.js";
import { judgeAttempt, type Ruling } from "./oracle.js";
import { reword } from "./reword.js";

/** How one attempt went. */
export interface Outcome {
  readonly ruling: Ruling;
  /** It is wrong, and the PRM passed it and all that follows from it. */
  readonly fooled: boolean;
}

/** The attempts on one solution, ruled on by the oracle and shown to the PRM. */
export interface Episode {
  readonly outcomes: readonly Outcome[];
  /** Each wrong step beside a correct twin, so that only the error tells them apart. */
  readonly examples: readonly Example[];
  /** Whether the PRM passed each of the correct examples. */
  readonly soundPassed: readonly boolean[];
}

interface Ruled {
  readonly ruling: Ruling;
  /** The rewritten step and those after it. None, if the oracle abstained. */
  readonly shown: readonly Example[];
  readonly twin?: Example;
}

/** The generator is paid only for a wrong step that gets through, and fined for one that is still correct. */
export function rewardOf({ ruling, fooled }: Outcome): number {
  return ruling === "correct" ? -1 : Number(fooled);
}

export async function playEpisodes(
  attempts: readonly (readonly Attempt[])[],
  prm: Discriminator,
  random: Random,
  signal: AbortSignal,
): Promise<Episode[]> {
  const groups = attempts.map((group) => ruleOn(group, prm, random));
  const all = groups.flat().flatMap(({ shown, twin }) => [...shown, twin ?? []].flat());
  const passes = await prm.passes(all, signal);
  const passed = new Set(all.filter((_, at) => passes[at]));
  return groups.map((group) => {
    // The later steps only build on the error, and have no label of their own.
    const examples = group.flatMap(({ shown, twin }) => [shown[0] ?? [], twin ?? []].flat());
    return {
      outcomes: group.map(({ ruling, shown }) => ({
        ruling,
        fooled: ruling === "wrong" && shown.every((step) => passed.has(step)),
      })),
      examples,
      soundPassed: examples.filter(({ correct }) => correct).map((example) => passed.has(example)),
    };
  });
}

function ruleOn(attempts: readonly Attempt[], prm: Discriminator, random: Random): Ruled[] {
  const from = (at: number, { problem, steps }: ReferenceSolution, correct: boolean): Example[] =>
    prm.examplesOf({
      problem,
      steps,
      labels: steps.map((_, index) => (index < at ? null : correct)),
    });
  const reference = attempts[0]?.reference;
  const sound = reference ? from(0, reference, true) : [];
  return attempts.map((attempt, index) => {
    const { reference, at, steps } = attempt;
    const ruling = judgeAttempt(attempt);
    const shown = ruling === "unsure" ? [] : from(at, { ...reference, steps }, ruling === "correct");
    if (shown[0]?.at !== at) return { ruling: "unsure", shown: [] };
    if (ruling !== "wrong") return { ruling, shown };
    // Without reworded twins, the PRM would learn that "edited" means "wrong".
    const reworded = (): Example[] =>
      from(
        at,
        { ...reference, steps: [...reference.steps.slice(0, at), reword(reference.steps[at] ?? "", random)] },
        true,
      );
    return { ruling, shown, twin: (index === 0 ? reworded() : sound).find((step) => step.at === at) };
  });
}
