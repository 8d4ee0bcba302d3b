import type { Check, Verification, VerifyRequest } from "./verify-schema.js";

export interface Verifier {
  /** `name@version`. */
  readonly id: string;
  /**
   * Scores one solution. Calls that overlap share their work, so start siblings together: a prefix that they
   * have in common, or that an earlier call scored, is computed once. Rejects with `context_exceeded` where
   * the text is longer than the PRM can read.
   */
  verify(request: VerifyRequest, signal: AbortSignal): Promise<Verification>;
  /** Each step's exact checks, as `verify` would give them, at no cost in PRM tokens. */
  check?(problem: string, steps: readonly string[], signal: AbortSignal): Promise<Check[][]>;
}
