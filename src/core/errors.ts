export type ErrorCode =
  | "invalid_request"
  | "invalid_config"
  | "invalid_data"
  | "invalid_model"
  | "unauthorized"
  | "forbidden"
  | "cross_origin"
  | "not_found"
  | "conflict"
  | "method_not_allowed"
  | "payload_too_large"
  | "unsupported_media_type"
  | "context_exceeded"
  | "limit_exceeded"
  | "overloaded"
  | "rate_limited"
  | "upload_timed_out"
  | "timed_out"
  | "shutting_down"
  | "solver_unavailable"
  | "prm_unavailable"
  | "queue_unavailable"
  | "jobs_disabled"
  | "trainer_failed"
  | "storage_failed"
  | "internal";

/** A failure that a user can act on. The message names the cause and the remedy. */
export class StepwiseError extends Error {
  override name = "StepwiseError";
  readonly code: ErrorCode;
  /** The request field at fault, where there is one. */
  readonly param: string | null;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions & { param?: string }) {
    super(message, options);
    this.code = code;
    this.param = options?.param ?? null;
  }
}

/** Its message holds what another server said of the request, which may quote it. */
export class RelayedError extends StepwiseError {}

export function hasCode(error: unknown, code: ErrorCode): error is StepwiseError {
  return error instanceof StepwiseError && error.code === code;
}

/** Whether a verifier refused the text itself: it holds no step, or is too long. */
export function isUnscorable(error: unknown): error is StepwiseError {
  const codes: ErrorCode[] = ["invalid_request", "limit_exceeded", "context_exceeded"];
  return codes.some((code) => hasCode(error, code));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For `catch`, where such a text simply has no score. */
export function nullIfUnscorable(error: unknown): null {
  if (isUnscorable(error)) return null;
  throw error;
}
