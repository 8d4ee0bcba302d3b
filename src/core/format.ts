import { type ErrorCode, StepwiseError } from "./errors.js";

/** Refused, where damage would be worked around: a later release can still read it. */
export class NewerFormatError extends StepwiseError {}

/** `format` is what the stored thing at `place` says of itself. One that is no number is for its schema to refuse. */
export function requireFormat(format: unknown, newest: number, place: string, code: ErrorCode): void {
  if (typeof format !== "number" || format <= newest) return;
  const message = `${place} has format ${format}, and this release reads up to ${newest}. Upgrade Stepwise.`;
  throw new NewerFormatError(code, message);
}

/** For a `catch` that passes over damage. */
export function refuseNewer(error: Error): undefined {
  for (const each of [error, error.cause]) if (each instanceof NewerFormatError) throw each;
}
