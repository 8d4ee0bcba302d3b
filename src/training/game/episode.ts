import type { ReferenceSolution } from "../../data/injector/rewrite.js";
import type { Discriminator } from "./discriminator.js";
import type { Example } from "./example.js";
import { type Attempt, SAMPLED } from "./generator.js";
import { judgeAttempt, type Ruling } from "./oracle.js";

/** How one attempt went. */
export interface Outcome {
  readonly ruling: Ruling;
  /** It is wrong, and the PRM passed it. */
  readonly fooled: boolean;
}

/** The attempts on one solution, ruled on by the oracle and shown to the PRM. */
export interface Episode {
  readonly outcomes: readonly Outcome[];
  /** The new steps beside the solution's own, so that only the error tells them apart. */
  readonly examples: readonly Example[];
  /** Whether the PRM passed each of the correct examples. */
  readonly soundPassed: readonly boolean[];
}

interface Ruled {
  readonly ruling: Ruling;
  /** The new step, where the PRM has something to learn from it. What follows it is never read. */
  readonly shown?: Example;
}

/** The generator is paid only for a wrong step that gets through, and fined for one that is still correct. */
export function rewardOf({ ruling, fooled }: Outcome): number {
  return ruling === "correct" ? -1 : Number(fooled);
}

export async function playEpisodes(
  attempts: readonly (readonly Attempt[])[],
  prm: Discriminator,
  signal: AbortSignal,
): Promise<Episode[]> {
  const groups = attempts.map((group) => {
    const ruled = group.map((attempt) => ruleOn(attempt, prm));
    const shown = ruled.flatMap((each) => each.shown ?? []);
    const reference = shown.length > 0 ? group[0]?.reference : undefined;
    return { group, ruled, examples: [...shown, ...(reference ? soundSteps(reference, group, prm) : [])] };
  });
  const all = groups.flatMap(({ examples }) => examples);
  const passes = await prm.passes(all, signal);
  const passed = new Set<Example | undefined>(all.filter((_, at) => passes[at]));
  return groups.map(({ group, ruled, examples }) => ({
    outcomes: ruled.map(({ ruling, shown }) => ({ ruling, fooled: ruling === "wrong" && passed.has(shown) })),
    examples: teachesOnlyVoice(group, ruled) ? [] : examples,
    soundPassed: examples.filter(({ correct }) => correct).map((example) => passed.has(example)),
  }));
}

/** A solver does not write like the solution. With its endings all wrong or all right, that is what a PRM would learn. */
function teachesOnlyVoice(group: readonly Attempt[], ruled: readonly Ruled[]): boolean {
  return group[0]?.kind === SAMPLED && new Set(ruled.flatMap(({ shown }) => shown?.correct ?? [])).size < 2;
}

/** Those that were rewritten, and the last: without it, the PRM would learn from leaps that to answer is wrong. */
function soundSteps(
  reference: ReferenceSolution,
  attempts: readonly Attempt[],
  prm: Discriminator,
): Example[] {
  const wanted = new Set([...attempts.map(({ at }) => at), reference.steps.length - 1]);
  return prm.examplesOf({ ...reference, labels: reference.steps.map((_, at) => wanted.has(at) || null) });
}

function ruleOn(attempt: Attempt, prm: Discriminator): Ruled {
  const { reference, at, steps } = attempt;
  const ruling = judgeAttempt(attempt);
  if (ruling === "unsure") return { ruling };
  const labels = [...Array(at).fill(null), ruling === "correct"];
  const [shown] = prm.examplesOf({ problem: reference.problem, steps, labels });
  if (!shown) return { ruling: "unsure" };
  // The checks catch it whatever its score, so it is not worth the reading.
  return shown.evidence.refuted ? { ruling } : { ruling, shown };
}
