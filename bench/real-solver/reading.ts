import { sum } from "../../src/core/numbers.js";
import type { Verifier } from "../../src/core/verifier.js";
import type { Verification } from "../../src/core/verify-schema.js";

/** A PRM's work is counted in characters of steps, as saved readings take no time and report no tokens. */
export function charactersOf({ steps }: Verification): number {
  return sum(steps.map(({ text }) => text.length));
}

export interface Counting extends Verifier {
  /** What was read for a problem since this was last asked. A step that paths share counts once. */
  take(problem: string): number;
}

export function counting(verifier: Verifier): Counting {
  const read = new Map<string, Map<string, number>>();
  return {
    id: verifier.id,
    check: verifier.check?.bind(verifier),
    async verify(request, signal) {
      const verification = await verifier.verify(request, signal);
      const steps = read.get(request.problem) ?? new Map<string, number>();
      read.set(request.problem, steps);
      let path = "";
      for (const { text } of verification.steps) {
        path += `\0${text}`;
        steps.set(path, text.length);
      }
      return verification;
    },
    take(problem) {
      const characters = sum([...(read.get(problem)?.values() ?? [])]);
      read.delete(problem);
      return characters;
    },
  };
}
