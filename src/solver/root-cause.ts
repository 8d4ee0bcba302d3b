import { messageOf } from "../core/errors.js";

/** The innermost message: `fetch` says only "fetch failed", and keeps "ECONNREFUSED" in its causes. */
export function rootCause(error: unknown): string {
  const inner = error instanceof AggregateError ? error.errors[0] : error instanceof Error && error.cause;
  return inner ? rootCause(inner) : messageOf(error).replace(/\s+/g, " ").slice(0, 500).trim();
}
