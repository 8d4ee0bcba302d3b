import type { Aggregate, PrmUsage } from "../core/verify-schema.js";
import type { EvidenceHead } from "./evidence-head.js";

export interface ScoreRequest {
  readonly problem: string;
  readonly steps: readonly string[];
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
  /** Where the model has one, its score is not the network's alone. */
  readonly evidenceHead?: EvidenceHead;
  score(request: ScoreRequest, signal: AbortSignal): Promise<StepScores>;
}
