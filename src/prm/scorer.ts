import type { Aggregate, PrmUsage } from "../core/verify-schema.js";
import type { EvidenceHead } from "./evidence-head.js";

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
  /** `name@version`. */
  readonly id: string;
  readonly threshold: number;
  readonly aggregate: Aggregate;
  /** The share of a vote that its score decides. */
  readonly trust?: number;
  /** Where the model has one, its score is not the network's alone. */
  readonly evidenceHead?: EvidenceHead;
  /** Whether it is shown steps without their repeats and asides. */
  readonly plain?: boolean;
  score(request: ScoreRequest, signal: AbortSignal): Promise<StepScores>;
}
