import { nullIfUnscorable } from "../core/errors.js";
import type { SolveRequest } from "../core/solve-schema.js";
import type { InContext, Verifier } from "../core/verifier.js";
import type { Check, PrmUsage, Verification } from "../core/verify-schema.js";

/** The verifier as one search sees it: equal texts are scored or checked once, and usage is added up. */
export class PathScorer {
  readonly usage: PrmUsage = { prm_tokens: 0, cached_tokens: 0 };
  readonly #verifier: Verifier;
  readonly #request: SolveRequest & InContext;
  readonly #partial = new Map<string, Promise<Verification | null>>();
  readonly #whole = new Map<string, Promise<Verification | null>>();
  readonly #checked = new Map<string, Promise<Check[][]>>();

  constructor(verifier: Verifier, request: SolveRequest & InContext) {
    this.#verifier = verifier;
    this.#request = request;
  }

  /** Null where the text holds no step, or is too long for the PRM. Any other failure is the search's. */
  score(solution: string, partial: boolean, signal: AbortSignal): Promise<Verification | null> {
    return once(partial ? this.#partial : this.#whole, solution, () =>
      this.#verify(solution, partial, signal),
    );
  }

  /** Each step's exact checks, which cost no PRM tokens and are not bound by its context. */
  async check(steps: readonly string[], signal: AbortSignal): Promise<Check[][]> {
    const { problem, context } = this.#request;
    const check = async () => (await this.#verifier.check?.({ problem, context, steps }, signal)) ?? [];
    return steps.length > 0 ? once(this.#checked, JSON.stringify(steps), check) : [];
  }

  async #verify(solution: string, partial: boolean, signal: AbortSignal): Promise<Verification | null> {
    signal.throwIfAborted();
    if (solution.trim() === "") return null;
    const { problem, context, isFollowUp, aggregate, answer_pattern } = this.#request;
    const request = {
      problem,
      context,
      isFollowUp,
      solution,
      partial,
      aggregate,
      ...(!partial && { answer_pattern }),
    };
    const verification = await this.#verifier.verify(request, signal).catch(nullIfUnscorable);
    this.usage.prm_tokens += verification?.usage.prm_tokens ?? 0;
    this.usage.cached_tokens += verification?.usage.cached_tokens ?? 0;
    const { trust } = this.#request;
    return verification && trust !== undefined && !verification.abstained
      ? { ...verification, trust }
      : verification;
  }
}

function once<T>(known: Map<string, T>, key: string, compute: () => T): T {
  const value = known.get(key) ?? compute();
  known.set(key, value);
  return value;
}
