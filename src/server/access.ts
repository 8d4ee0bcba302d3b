import { createHash, timingSafeEqual } from "node:crypto";
import type { RequestHandler } from "express";
import { StepwiseError } from "../core/errors.js";

export type KeyName = "api" | "feedback" | "admin";
export type Keys = Readonly<Partial<Record<KeyName, string>>>;
export type Access = "anyone" | KeyName;

/** The keys that open each kind of route. */
export const opens: Record<KeyName, readonly KeyName[]> = {
  api: ["api"],
  feedback: ["feedback", "admin"],
  admin: ["admin"],
};

/** Whether some key is set but none that opens such a route: a key that was forgotten must not leave one open. */
export function isClosed(access: KeyName, keys: Keys): boolean {
  return Object.values(keys).some(Boolean) && !opens[access].some((name) => keys[name]);
}

/** With no key set at all, it lets every request through. */
export function requireKey(access: Access, keys: Keys): RequestHandler {
  return (request, response, next) => {
    if (access === "anyone") return next();
    if (isClosed(access, keys)) {
      const message = `This route is closed, as the server has other keys but no --${access}-key. Start it with one.`;
      throw new StepwiseError("forbidden", message);
    }
    const accepted = opens[access].flatMap((name) => keys[name] ?? []);
    const offered = digest(/^Bearer +(.+)$/i.exec(request.get("authorization") ?? "")?.[1] ?? "");
    if (accepted.length === 0 || accepted.some((key) => timingSafeEqual(offered, digest(key)))) return next();
    response.set("www-authenticate", "Bearer");
    const needed = opens[access].join(" or ").replace("api", "API");
    const message = `The ${needed} key is missing or wrong. Send the header \`Authorization: Bearer <key>\`.`;
    throw new StepwiseError("unauthorized", message);
  };
}

/** Digests are equally long, so comparing them gives away neither the key nor its length. */
function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}
