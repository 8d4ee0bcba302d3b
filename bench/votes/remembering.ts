import { checkSolution } from "../../src/checks/check-solution.js";
import { codeFingerprint, fingerprint } from "../../src/core/fingerprint.js";
import type { Verifier } from "../../src/core/verifier.js";
import type { Check, Verification } from "../../src/core/verify-schema.js";
import { ResultsFile } from "../../src/data/results-file.js";
import { SCORING_CODE } from "../../src/eval/scoring.js";
import { normalise } from "../../src/prm/normalise.js";

/** Every shuffle meets the same texts, so each is scored once and kept in `file`. Checks run in this thread. */
export async function remembering(verifier: Verifier, file: string): Promise<Verifier> {
  const saved = await ResultsFile.open(file, fingerprint([verifier.id, codeFingerprint(SCORING_CODE)]));
  const checked = new Map<string, Check[][]>();
  return {
    id: verifier.id,
    async verify(request, signal) {
      const key = fingerprint([request.problem, request.solution, request.partial]);
      if (!saved.found.has(key)) {
        saved.found.set(key, await verifier.verify(request, signal));
        saved.append(key, saved.found.get(key));
      }
      return saved.found.get(key) as Verification;
    },
    async check({ problem, steps }) {
      const key = fingerprint([problem, steps]);
      const checks = checked.get(key) ?? checkSolution(normalise(problem), steps.map(normalise));
      checked.set(key, checks);
      return checks;
    },
  };
}
