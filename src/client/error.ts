import type { ErrorCode } from "../core/errors.js";

/** The server's codes, and two of the client's own: no whole reply came, or what came is not Stepwise's. */
export type ClientErrorCode = ErrorCode | "unreachable" | "bad_reply";

/** A request that failed. The message names the cause and the remedy. */
export class StepwiseClientError extends Error {
  override name = "StepwiseClientError";
  readonly code: ClientErrorCode;
  /** The HTTP status. Null where there was none, or the failure came within a stream. */
  readonly status: number | null;
  /** The request field at fault, where there is one. */
  readonly param: string | null;

  constructor(
    code: ClientErrorCode,
    message: string,
    options?: ErrorOptions & { status?: number | null; param?: string | null },
  ) {
    super(message, options);
    this.code = code;
    this.status = options?.status ?? null;
    this.param = options?.param ?? null;
  }
}
