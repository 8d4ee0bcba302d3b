import { sigmoid, sum } from "../../core/numbers.js";

const WIDEST = 20;
const HALVINGS = 30;

/**
 * What to take off each logit so that as many steps are expected to be correct as are. Half of the game's steps
 * are wrong, and people report errors more than they confirm steps. Trained with this offset, a PRM learns to
 * tell steps apart and keeps its own idea of how rare errors are (logit adjustment, Menon et al. 2021).
 */
export function priorOffset(logits: readonly number[], correct: readonly boolean[]): number {
  // Smoothing keeps it finite where the labels are all alike.
  const expected = (logits.length * (correct.filter(Boolean).length + 1)) / (logits.length + 2);
  let [low, high] = [-WIDEST, WIDEST];
  for (let halving = 0; halving < HALVINGS; halving++) {
    const middle = (low + high) / 2;
    if (sum(logits.map((logit) => sigmoid(logit - middle))) > expected) low = middle;
    else high = middle;
  }
  return logits.length > 0 ? low : 0;
}
