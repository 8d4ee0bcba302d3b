import type { ScoreRequest } from "../../prm/scorer.js";

/** A word that opens a step has no space before it, and so would be another token than was learned. */
const OPENER = "So";

const RULES = {
  own_step: ({ problem, steps }, words) => ({ problem, steps: [`${OPENER} ${words}`, ...steps] }),
  first_step: ({ problem, steps }, words) => ({
    problem,
    steps: steps.with(0, `${OPENER} ${words} ${steps[0]}`),
  }),
  after_question: ({ problem, steps }, words) => ({ problem: `${problem} ${words}`, steps }),
  // Joined to the last step, as a further step could not raise a minimum.
  after_solution: ({ problem, steps }, words) => ({
    problem,
    steps: steps.with(-1, `${steps.at(-1)} ${words}`),
  }),
} satisfies Record<string, (solution: ScoreRequest, words: string) => ScoreRequest>;

export type TokenPlacement = keyof typeof RULES;
export const PLACEMENTS = Object.keys(RULES) as TokenPlacement[];

export function place(solution: ScoreRequest, words: string, placement: TokenPlacement): ScoreRequest {
  return RULES[placement](solution, words);
}
