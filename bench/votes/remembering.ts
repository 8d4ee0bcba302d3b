import { fingerprint } from "../../src/core/fingerprint.js";
import type { Verifier } from "../../src/core/verifier.js";
import type { Check, Verification } from "../../src/core/verify-schema.js";
import { inspect } from "../../src/prm/inspect.js";
import { prepare } from "../../src/prm/prepare.js";

/** Every shuffle meets the same texts, so each is verified once. Checks run in this thread. */
export function remembering(verifier: Verifier): Verifier {
  const verified = new Map<string, Verification>();
  const checked = new Map<string, Check[][]>();
  return {
    id: verifier.id,
    async verify(request, signal) {
      const key = fingerprint([request.problem, request.solution, request.partial]);
      const verification = verified.get(key) ?? (await verifier.verify(request, signal));
      verified.set(key, verification);
      return verification;
    },
    async check({ problem, steps }) {
      const key = fingerprint([problem, steps]);
      const checks =
        checked.get(key) ?? inspect({ ...prepare({ problem, steps }, {}), shown: [], places: [] }).checks;
      checked.set(key, checks);
      return checks;
    },
  };
}
