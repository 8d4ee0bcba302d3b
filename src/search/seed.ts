import { createHash } from "node:crypto";

/**
 * A seed for one place in a search. It depends on the place alone, not on the order in which calls are made, and
 * neighbouring request seeds share no samples. 30 bits leave room to count up within a server's signed integer.
 */
export function seedAt(seed: number, place: string): number {
  return createHash("sha256").update(`${seed}/${place}`).digest().readUInt32BE() >>> 2;
}
