import type { Random } from "../../core/random.js";
import type { LabelledSolution } from "../../data/labelled.js";
import { extractAnswer } from "../../math/answers/extract.js";

/** Which half of each list of phrases an edit writes with. No phrase is in both. */
export type Wording = "audit" | "training";

export interface EditedSolution extends LabelledSolution {
  /** For each step, the index of the step that it came from, or null for a new one. */
  readonly origins: readonly (number | null)[];
}

export interface Phrasebook {
  readonly random: Random;
  /** One of the phrases in this edit's half of a list. */
  phrase(phrases: readonly string[]): string;
}

export interface Step {
  readonly text: string;
  readonly origin: number | null;
}

export type Restyle = (solution: LabelledSolution, book: Phrasebook) => Step[];
/** Null where it does not apply. `peers` lend their questions, and may hold `solution` itself. */
export type Edit = (
  solution: LabelledSolution,
  book: Phrasebook,
  peers: readonly LabelledSolution[],
) => EditedSolution | null;

export function stepByStep(rewrite: (step: string, book: Phrasebook) => string): Restyle {
  return ({ steps }, book) => steps.map((step, origin) => ({ text: rewrite(step, book), origin }));
}

/** Null where it changes nothing, or would change the answer. */
export function harmless(restyle: Restyle): Edit {
  return (solution, book) => {
    const last = solution.steps.length - 1;
    const steps = restyle(solution, book);
    // An unmarked answer is whatever the last step ends on, so that step may have to stay as it is.
    const cautious = steps.map((step) =>
      step.origin === last ? { text: solution.steps[last] ?? "", origin: last } : step,
    );
    const answer = extractAnswer(solution.steps)?.text;
    const edited = [steps, cautious]
      .map((each) => withSteps(solution, each))
      .find((each) => extractAnswer(each.steps)?.text === answer);
    return edited?.steps.some((text, index) => text !== solution.steps[index]) ? edited : null;
  };
}

export function withSteps(solution: LabelledSolution, steps: readonly Step[]): EditedSolution {
  return {
    ...solution,
    recorded: undefined,
    steps: steps.map(({ text }) => text),
    labels: steps.map(({ origin }) => (origin === null ? null : (solution.labels[origin] ?? null))),
    origins: steps.map(({ origin }) => origin),
  };
}

export function phrasebookOf(random: Random, wording: Wording): Phrasebook {
  const parity = wording === "audit" ? 0 : 1;
  return { random, phrase: (phrases) => random.pick(phrases.filter((_, index) => index % 2 === parity)) };
}
