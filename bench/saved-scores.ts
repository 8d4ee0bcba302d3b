import { createHash } from "node:crypto";
import { join } from "node:path";
import { defaultCacheDir } from "../src/core/cache-dir.js";
import type { Verifier } from "../src/core/verifier.js";
import { ResultsFile } from "../src/data/results-file.js";
import { isMaths } from "../src/prm/scope.js";
import type { Scorer } from "../src/prm/scorer.js";
import { StepVerifier } from "../src/prm/step-verifier.js";

const NO_USAGE = { prm_tokens: 0, cached_tokens: 0 };

/**
 * The product's verifier, with the network's scores kept on disk, as they take nearly all of its time. Where it
 * abstains they count for nothing, and are not computed.
 */
export async function withSavedScores(scorer: Scorer): Promise<Verifier> {
  const saved = await ResultsFile.open(join(defaultCacheDir(), "bench", "network-scores.jsonl"), scorer.id);
  return new StepVerifier({
    ...scorer,
    async score(request, signal) {
      if (!isMaths(request.problem)) return { scores: request.steps.map(() => 0.5), usage: NO_USAGE };
      const key = createHash("sha1")
        .update(JSON.stringify([request.problem, request.steps]))
        .digest("hex");
      if (!saved.found.has(key)) {
        saved.found.set(key, (await scorer.score(request, signal)).scores);
        saved.append(key, saved.found.get(key));
      }
      return { scores: saved.found.get(key) as number[], usage: NO_USAGE };
    },
  });
}
