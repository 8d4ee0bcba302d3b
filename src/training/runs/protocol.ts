import type { ErrorCode } from "../../core/errors.js";
import type { Round } from "../../core/round-schema.js";
import type { RunPhase } from "../../core/run-schema.js";
import type { RefreshOptions, refresh } from "../refresh.js";

/** The one message to a run's process. */
export type Job = Omit<RefreshOptions, "notify" | "onPhase" | "onRound">;
export type Outcome = Awaited<ReturnType<typeof refresh>>;

export type Progress =
  | { readonly notice: string; readonly isWarning?: true }
  | { readonly phase: RunPhase }
  | { readonly round: Round };
export type Report =
  | Progress
  | { readonly outcome: Outcome }
  | { readonly error: { readonly code: ErrorCode; readonly message: string } };
