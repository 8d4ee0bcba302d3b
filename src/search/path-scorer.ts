import { isUnscorable } from "../core/errors.js";
import type { SolveRequest } from "../core/solve-schema.js";
import type { InContext, Verifier } from "../core/verifier.js";
import type { PrmUsage, Verification } from "../core/verify-schema.js";

/** The verifier as one search sees it: equal texts are scored once, and usage is added up. */
export class PathScorer {
  readonly usage: PrmUsage = { prm_tokens: 0, cached_tokens: 0 };
  readonly #verifier: Verifier;
  readonly #request: SolveRequest & InContext;
  readonly #partial = new Map<string, Promise<Verification | null>>();
  readonly #whole = new Map<string, Promise<Verification | null>>();

  constructor(verifier: Verifier, request: SolveRequest & InContext) {
    this.#verifier = verifier;
    this.#request = request;
  }

  /** Null where the text holds no step, or is too long for the PRM. Any other failure is the search's. */
  score(solution: string, partial: boolean, signal: AbortSignal): Promise<Verification | null> {
    const known = partial ? this.#partial : this.#whole;
    const verification = known.get(solution) ?? this.#verify(solution, partial, signal);
    known.set(solution, verification);
    return verification;
  }

  async #verify(solution: string, partial: boolean, signal: AbortSignal): Promise<Verification | null> {
    signal.throwIfAborted();
    if (solution.trim() === "") return null;
    const { problem, context, aggregate } = this.#request;
    try {
      const verification = await this.#verifier.verify(
        { problem, context, solution, partial, aggregate },
        signal,
      );
      this.usage.prm_tokens += verification.usage.prm_tokens;
      this.usage.cached_tokens += verification.usage.cached_tokens;
      return verification;
    } catch (error) {
      if (isUnscorable(error)) return null;
      throw error;
    }
  }
}
