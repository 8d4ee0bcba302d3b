import type { Limits } from "../../core/limits.js";
import type { SolveRequest } from "../../core/solve-schema.js";
import type { Verifier } from "../../core/verifier.js";

/** How many steps a `solution` holds is known only once it is split, so the verifier is told the limit. */
export function limitedVerifier(verifier: Verifier, { steps }: Limits): Verifier {
  return {
    id: verifier.id,
    check: verifier.check?.bind(verifier),
    verify: (request, signal) => verifier.verify({ ...request, maxSteps: steps }, signal),
  };
}

/**
 * A valid search, with its defaults and its budget brought within the limits. After `seconds` it ends as if its own budget had run
 * out, with its best solution.
 */
export function limitedSearch(request: SolveRequest, limits: Limits, seconds = limits.seconds): SolveRequest {
  const { k, branching, max_steps, budget } = request;
  const tokens = limits.tokens
    ? Math.min(budget?.max_tokens ?? limits.tokens, limits.tokens)
    : budget?.max_tokens;
  return {
    ...request,
    k: Math.min(k, limits.k),
    branching: Math.min(branching, limits.k),
    max_steps: Math.min(max_steps, limits.steps),
    budget: { ...budget, max_tokens: tokens, max_seconds: Math.min(budget?.max_seconds ?? seconds, seconds) },
  };
}
