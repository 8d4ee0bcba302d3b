import type { Random } from "../../core/random.js";
import { countingStory } from "./stories/counting.js";
import { conversionStory, journeyStory } from "./stories/measures.js";
import { earningStory, shoppingStory } from "./stories/money.js";
import { type Quantity, Story } from "./stories/story.js";

export interface WordProblem {
  readonly problem: string;
  /** A step a line: two to five calculations, then the marked answer. */
  readonly solution: string;
  readonly answer: string;
  /** The formal model: every number of the story, each after those that define it. */
  readonly quantities: readonly Quantity[];
  /** The quantity that the question asks for. */
  readonly asked: Quantity;
}

/** A plot with more episodes to combine is listed more often. */
const PLOTS = [
  ...[countingStory, countingStory, countingStory, countingStory, countingStory],
  ...[shoppingStory, shoppingStory, earningStory, conversionStory, journeyStory],
];

/** A story of everyday arithmetic, whose numbers are whole, positive and all different. */
export function generateWordProblem(random: Random): WordProblem {
  const plot = random.pick(PLOTS);
  for (;;) {
    const story = new Story(random);
    const asked = plot(story);
    const { quantities, sentences } = story;
    const lines = quantities.flatMap(({ definition }) => definition?.line ?? []);
    if (lines.length < 2 || lines.length > 5 || !hasPlainValues(quantities)) continue;
    const answer = String(asked.value);
    const solution = [...lines, `The answer is ${answer}.`].join("\n");
    return { problem: sentences.join(" "), solution, answer, quantities, asked };
  }
}

/** A 1 would need its nouns in the singular, and a repeated value would not say which quantity it is. */
function hasPlainValues(quantities: readonly Quantity[]): boolean {
  const values = quantities.map(({ value }) => value);
  return (
    values.every((value) => Number.isInteger(value) && value > 1) && new Set(values).size === values.length
  );
}
