import { mean } from "../../core/numbers.js";
import type { ReferenceSolution } from "../../data/injector/rewrite.js";
import { type EvidenceHead, roundedWeight } from "../../prm/evidence-head.js";
import type { Discriminator } from "./discriminator.js";
import type { Example } from "./example.js";
import { take } from "./game.js";
import { endlessReferences, hasSteps } from "./setup.js";

/** The share of sound solutions that are nearest to being flagged. */
const MARGINAL = 0.3;

/**
 * A PRM that has learned to doubt doubts some sound work too. This notes how it scores sound solutions now, and
 * returns a way to shift a later head so that about as few of them are flagged. Word problems get a shift of their
 * own, as most of the game is played on them.
 */
export async function holdFalseAlarms(
  prm: Discriminator,
  sound: readonly ReferenceSolution[],
  signal: AbortSignal,
): Promise<() => Promise<EvidenceHead>> {
  const read = (references: readonly ReferenceSolution[]): Example[][] =>
    references
      .map((reference) => prm.examplesOf({ ...reference, labels: reference.steps.map(() => true) }))
      .filter((steps) => steps.length > 0 && steps.every(({ evidence }) => !evidence.refuted));
  const isStory = (steps: readonly Example[]): boolean => Boolean(steps[0]?.evidence.story);
  const solutions = read(sound);
  // Data with no calculation to edit is played on generated word problems, so those must be held level too.
  const generated = endlessReferences({ worked: [], labelled: [], seed: 0 }, hasSteps);
  const stories = (solutions.some(isStory) ? solutions : read(take(generated, sound.length))).filter(isStory);
  const others = solutions.filter((steps) => !isStory(steps));

  const levelOf = async (group: readonly Example[][]): Promise<number> => {
    const logits = await prm.logits(group.flat(), signal);
    const lowest = group.map((steps) => Math.min(...logits.splice(0, steps.length))).sort((a, b) => a - b);
    return group.length > 0 ? mean(lowest.slice(0, Math.ceil(group.length * MARGINAL))) : 0;
  };
  const before = { stories: await levelOf(stories), others: await levelOf(others) };

  return async () => {
    const head = prm.head();
    const shiftOf = async (group: readonly Example[][], level: number): Promise<number | undefined> =>
      group.length > 0 ? level - (await levelOf(group)) : undefined;
    const shifts = [await shiftOf(others, before.others), await shiftOf(stories, before.stories)];
    const [forOthers = shifts[1] ?? 0, forStories = forOthers] = shifts;
    const story = (head.weights.story ?? 0) + forStories - forOthers;
    return {
      ...head,
      bias: roundedWeight(head.bias + forOthers),
      weights: { ...head.weights, story: roundedWeight(story) },
    };
  };
}
