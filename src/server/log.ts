import { type Logger, pino } from "pino";
import { messageOf } from "../core/errors.js";

export type { Logger };

export const LOG_LEVELS = ["silent", "error", "warn", "info"] as const;

/** A line of JSON for each entry, on standard error. */
export function createLogger(level: (typeof LOG_LEVELS)[number]): Logger {
  const options = {
    level,
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (label: string) => ({ level: label }) },
  };
  return pino(options, pino.destination(process.stderr.fd));
}

/** What may be logged of an error. Its other fields, and its cause, can hold a whole request. */
export function describeFault(error: unknown): { type: string; message: string; stack: string[] } {
  const { name = typeof error, stack = "" } = error instanceof Error ? error : {};
  const message = messageOf(error);
  const frames = stack.slice(stack.indexOf(message) + message.length).match(/(?<=^ {4}at ).*/gm) ?? [];
  return { type: name, message, stack: frames };
}
