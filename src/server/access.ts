import { createHash, timingSafeEqual } from "node:crypto";
import type { RequestHandler } from "express";
import { StepwiseError } from "../core/errors.js";

/** Lets a request through if it bears `key`, or if no key is set. */
export function requireKey(key: string | undefined): RequestHandler {
  return (request, response, next) => {
    const offered = /^Bearer +(.+)$/i.exec(request.get("authorization") ?? "")?.[1] ?? "";
    if (key === undefined || timingSafeEqual(digest(offered), digest(key))) return next();
    response.set("www-authenticate", "Bearer");
    const message = "The API key is missing or wrong. Send the header `Authorization: Bearer <key>`.";
    throw new StepwiseError("unauthorized", message);
  };
}

/** Digests are equally long, so comparing them gives away neither the key nor its length. */
function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}
