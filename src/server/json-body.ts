import { promisify } from "node:util";
import express, { type Request, type Response } from "express";
import type { z } from "zod";
import { messageOf, StepwiseError } from "../core/errors.js";
import { limits } from "../core/limits.js";
import { decodeText } from "../core/text-file.js";
import { validate } from "../core/validate.js";

const readRaw = promisify(express.raw({ type: () => true, limit: limits.bodyBytes }));

export async function readBody<Schema extends z.ZodType>(
  schema: Schema,
  request: Request,
  response: Response,
): Promise<z.output<Schema>> {
  // A page on another origin can post a form or plain text without asking, but not JSON.
  if (request.is(["json", "+json"]) === false) {
    const message = "The body must be JSON. Send the header `Content-Type: application/json`.";
    throw new StepwiseError("unsupported_media_type", message);
  }
  await readRaw(request, response).catch((cause) => {
    throw unreadable(cause);
  });
  return validate(schema, parseJson(decodeText(request.body ?? new Uint8Array())), { subject: "The body" });
}

/** A page on another origin can also post nothing without asking, so a browser must still say that it sends JSON. */
export function hasNoBody({ headers }: Request): boolean {
  const empty = !headers["transfer-encoding"] && Number(headers["content-length"] ?? 0) === 0;
  return (
    empty && (headers.origin === undefined || /^application\/json\b/i.test(headers["content-type"] ?? ""))
  );
}

function unreadable(cause: { type?: string }): StepwiseError {
  if (cause.type === "entity.too.large") {
    const message = `The body is over the limit of ${limits.bodyBytes} bytes. Send less in each request.`;
    return new StepwiseError("payload_too_large", message);
  }
  const message = `The body could not be read (${messageOf(cause)}). Check its Content-Encoding and length.`;
  return new StepwiseError("invalid_request", message, { cause });
}

function parseJson(text: string): unknown {
  if (!text.trim()) throw new StepwiseError("invalid_request", "The body is empty. Send a JSON object.");
  try {
    return JSON.parse(text);
  } catch (cause) {
    // The parser's own message quotes the body, which may be private.
    const place = /at position \d+/.exec(messageOf(cause))?.[0];
    throw new StepwiseError(
      "invalid_request",
      `The body is not valid JSON${place ? ` ${place}` : ""}. Check its quotes and commas, and write each ` +
        "backslash of LaTeX twice.",
      { cause },
    );
  }
}
