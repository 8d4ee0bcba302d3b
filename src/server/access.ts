import { createHash, timingSafeEqual } from "node:crypto";
import type { Request, Response } from "express";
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

/** The name of the key that opens this request, or nothing where no key is set at all. */
export function authenticate(
  access: KeyName,
  keys: Keys,
  request: Request,
  response: Response,
): KeyName | undefined {
  if (isClosed(access, keys)) {
    const message = `This route is closed, as the server has other keys but no --${access}-key. Start it with one.`;
    throw new StepwiseError("forbidden", message);
  }
  const accepted = opens[access].filter((name) => keys[name]);
  if (accepted.length === 0) return undefined;
  const offered = digest(/^Bearer +(.+)$/i.exec(request.get("authorization") ?? "")?.[1] ?? "");
  const [matched] = accepted.filter((name) => timingSafeEqual(offered, digest(keys[name] as string)));
  if (matched) return matched;
  response.set("www-authenticate", "Bearer");
  const needed = opens[access].join(" or ").replace("api", "API");
  const message = `The ${needed} key is missing or wrong. Send the header \`Authorization: Bearer <key>\`.`;
  throw new StepwiseError("unauthorized", message);
}

/** Digests are equally long, so comparing them gives away neither the key nor its length. */
function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}
