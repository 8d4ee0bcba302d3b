import { APIConnectionError, APIConnectionTimeoutError, APIError } from "openai";
import { messageOf } from "../../core/errors.js";
import { LIMIT_TOO_HIGH } from "./providers.js";

/** The HTTP status, if the server refused the request. */
export function statusOf(error: unknown): number | undefined {
  return error instanceof APIError ? error.status : undefined;
}

/** Whether the server cannot have spent anything on the request. */
export function costNothing(error: unknown): boolean {
  const unreached = error instanceof APIConnectionError && !(error instanceof APIConnectionTimeoutError);
  return unreached || statusOf(error) !== undefined;
}

/** Whether the prompt, with the output that was asked for, is more than the model can hold. */
export function isTooLong(error: unknown): boolean {
  // llama.cpp's slots can share one cache. When that is full it answers 500, and a retry may well succeed.
  return [400, 413, 422].includes(statusOf(error) ?? 0) && saysTooLong(messageOf(error));
}

/**
 * Providers refuse log probabilities in any words, or in none that name them. Under `require_parameters`, OpenRouter
 * answers 404: github.com/block/buzz/issues/3018
 */
export function mayRefuseLogprobs(error: unknown): boolean {
  return [400, 403, 404, 422].includes(statusOf(error) ?? 0) || /log.?prob/i.test(messageOf(error));
}

export function saysTooLong(refusal: string): boolean {
  return (
    /context.(?:length|size|window)|(?:prompt|input).{0,40}(?:too long|longer than)/i.test(refusal) ||
    LIMIT_TOO_HIGH.test(refusal)
  );
}

export function remedyFor(error: unknown, role: string): string {
  const status = statusOf(error) ?? 0;
  if (error instanceof APIConnectionTimeoutError)
    return `Check that it is up, or lower --${role}-concurrency${role === "solver" ? ", or raise --solver-timeout-seconds" : ""}.`;
  if (error instanceof APIConnectionError) return `Start it, or correct --${role}-url.`;
  if (status === 401 || status === 403) return `Check --${role}-key.`;
  if (status === 404 || status === 405) return `Check --${role}-model, and that --${role}-url ends in /v1.`;
  if (status === 429) return `Try again later, or lower --${role}-concurrency.`;
  if (status >= 300 && status < 400)
    return `Redirects are not followed: give --${role}-url the final address.`;
  if (status >= 400 && status < 500)
    return `Check --${role}-model${role === "solver" ? " and --solver-dialect" : ""}.`;
  return `Check its logs, and that --${role}-url names an OpenAI-compatible API.`;
}

/** Remedies name flags, such as `--solver-url`. A model that is set up by name has fields of an `entry` instead. */
export function flagsAsFields(remedy: string, role: string, entry: string): string {
  return remedy.replace(new RegExp(`--${role}-([\\w-]+)`, "g"), `\`${entry}.$1\``);
}
