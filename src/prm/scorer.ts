import type { PrmUsage } from "../core/verify-schema.js";

export interface ScoreRequest {
  readonly problem: string;
  readonly steps: readonly string[];
  /** The steps before they were shortened. The context holds for these, so the limit is one that users can count. */
  readonly asSent?: readonly string[];
}

export interface StepScores {
  /** One for each step, from the text up to its end. */
  readonly scores: readonly number[];
  readonly usage: PrmUsage;
}

/** A learned model of step correctness, wherever it runs. */
export interface Scorer {
  /** The process of one that runs on this machine. */
  readonly pid?: number;
  /** Why it runs on the CPU, where a GPU was looked for. */
  readonly fallback?: string;
  score(request: ScoreRequest, signal: AbortSignal): Promise<StepScores>;
  /** Resolves, with where it runs, if it can score now. */
  ready?(): Promise<string>;
  close?(): Promise<void>;
}
