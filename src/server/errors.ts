import { z } from "zod";
import { type ErrorCode, RelayedError, StepwiseError } from "../core/errors.js";
import { withoutPrompts } from "./redact.js";

/** A new code will not compile until it has a status. */
export const httpStatus: Record<ErrorCode, number> = {
  invalid_request: 400,
  invalid_data: 400,
  unauthorized: 401,
  forbidden: 403,
  cross_origin: 403,
  not_found: 404,
  jobs_disabled: 404,
  method_not_allowed: 405,
  upload_timed_out: 408,
  conflict: 409,
  payload_too_large: 413,
  unsupported_media_type: 415,
  context_exceeded: 422,
  limit_exceeded: 422,
  overloaded: 429,
  rate_limited: 429,
  internal: 500,
  invalid_config: 500,
  invalid_model: 500,
  trainer_failed: 500,
  solver_unavailable: 502,
  prm_unavailable: 503,
  queue_unavailable: 503,
  shutting_down: 503,
  timed_out: 504,
  storage_failed: 507,
};

export const ErrorBody = z.object({
  error: z.object({
    message: z.string().describe("The cause and the remedy."),
    type: z.enum(["invalid_request_error", "authentication_error", "server_error"]),
    code: z.string().describe("A stable name for the cause, such as `context_exceeded`."),
    param: z.string().nullable().describe("The field at fault."),
  }),
});
export type ErrorBody = z.infer<typeof ErrorBody>;

/** Their messages can hold what another server said. */
const RELAYED: readonly ErrorCode[] = ["solver_unavailable", "prm_unavailable", "context_exceeded"];

/** In OpenAI's shape, which their clients already know how to show. It quotes no prompt of `request`. */
export function errorBody(error: StepwiseError, request?: unknown): ErrorBody {
  const { message, code, param } = error;
  const status = httpStatus[code];
  const clientType = status === 401 || status === 403 ? "authentication_error" : "invalid_request_error";
  return {
    error: {
      message:
        error instanceof RelayedError || RELAYED.includes(code) ? withoutPrompts(message, request) : message,
      type: status >= 500 ? "server_error" : clientType,
      code,
      param,
    },
  };
}

/** Whether the request was turned away, as against failed. */
export function isRefusal({ code }: StepwiseError): boolean {
  return httpStatus[code] < 500 || code === "shutting_down";
}

/** A fault of our own goes to the operator in full, and to the client without its details. */
export function toPublicError(error: unknown, report: (error: unknown) => void): StepwiseError {
  if (error instanceof StepwiseError) return error;
  report(error);
  return new StepwiseError("internal", "Stepwise failed on this request. The server's log has the cause.");
}
