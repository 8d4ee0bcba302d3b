// How a search uses the solver's certainty, after DeepConf (arXiv 2508.15260). The defaults are those of its cautious variant.
import type { SolveRequest } from "../core/solve-schema.js";

export const CERTAINTY_WEIGHT = 1;
const DROP_WEAK = 0.1;
const WINDOW = 2_048;

/** Undefined where the search has no use for certainty, and so asks for no log probabilities. */
export function certaintyWindow(request: SolveRequest): number | undefined {
  const { strategy, k, certainty_weight = CERTAINTY_WEIGHT, drop_weak = DROP_WEAK } = request;
  const isUsed =
    strategy === "auto" ? certainty_weight + drop_weak > 0 : strategy === "best_of_k" && certainty_weight > 0;
  return isUsed && k > 1 ? (request.certainty_window ?? WINDOW) : undefined;
}

/**
 * The certainty under which a sample is dropped. One more sample falls under the r-th lowest of n with a chance of
 * r / (n + 1). In place of the paper's warm-up, it goes by the samples before the first that is still running: those that
 * end early are short, and have had fewer windows in which to be unsure.
 */
export function leastCertainty(
  samples: readonly ({ readonly certainty?: number } | null | undefined)[],
  { drop_weak = DROP_WEAK }: SolveRequest,
): number | undefined {
  const running = samples.indexOf(undefined);
  const known = samples.slice(0, running < 0 ? undefined : running).flatMap((node) => node?.certainty ?? []);
  return known.sort((a, b) => a - b)[Math.floor(drop_weak * (known.length + 1)) - 1];
}
