import { createHash } from "node:crypto";

/** Whether a problem falls in the held-out share. It goes by the text, so all of its solutions go together. */
export function isHeldOut(problem: string, share: number): boolean {
  const digest = createHash("sha256").update(problem.replace(/\s+/g, "")).digest();
  return digest.readUInt32BE() / 2 ** 32 < share;
}
