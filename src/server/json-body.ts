import type { Request } from "express";
import type { z } from "zod";
import { messageOf, StepwiseError } from "../core/errors.js";
import { decodeText } from "../core/text-file.js";
import { validate } from "../core/validate.js";
import { scanJson } from "./limits/json-shape.js";
import { readUpload, type Upload } from "./limits/upload.js";

/** About what a parsed value takes beyond its text. */
const VALUE_BYTES = 64;

export async function readBody<Schema extends z.ZodType>(
  schema: Schema,
  request: Request,
  upload: Upload,
  complete = (sent: unknown) => sent,
): Promise<z.output<Schema>> {
  if (request.is(["json", "+json"]) === false) {
    const message = "The body must be JSON. Send the header `Content-Type: application/json`.";
    throw new StepwiseError("unsupported_media_type", message);
  }
  const { limits, holding } = upload;
  const text = decodeText(await readUpload(request, upload));
  holding.add(VALUE_BYTES * scanJson(text, limits));
  return validate(schema, complete(parseJson(text)), { subject: "The body", limits });
}

export function hasNoBody({ headers }: Request): boolean {
  return !headers["transfer-encoding"] && Number(headers["content-length"] ?? 0) === 0;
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
