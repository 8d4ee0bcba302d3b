import type { Check, Verification, VerifyRequest } from "./verify-schema.js";

/** What was said before the problem, where that is the last turn of a chat. */
export interface InContext {
  /** The text of each earlier turn, the system prompt included. */
  readonly context?: readonly string[];
  /** The problem may rest on numbers that only those turns hold. A PRM is not shown them, so it abstains. */
  readonly isFollowUp?: boolean;
}

/** `maxSteps` is the operator's limit, where that is not the default. No client can send it. */
export type Verifiable = VerifyRequest & InContext & { readonly maxSteps?: number };

export interface Checkable extends InContext {
  readonly problem: string;
  readonly steps: readonly string[];
}

export interface Verifier {
  /** `name@version`. */
  readonly id: string;
  /**
   * Scores one solution. Calls that overlap share their work, so start siblings together: a prefix that they
   * have in common, or that an earlier call scored, is computed once. Rejects with `context_exceeded` where
   * the text is longer than the PRM can read.
   */
  verify(request: Verifiable, signal: AbortSignal): Promise<Verification>;
  /** Each step's exact checks, as `verify` would give them, at no cost in PRM tokens. */
  check?(request: Checkable, signal: AbortSignal): Promise<Check[][]>;
}
