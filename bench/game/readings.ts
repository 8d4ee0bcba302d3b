import { createHash } from "node:crypto";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import pLimit from "p-limit";
import { hasCode } from "../../src/core/errors.js";
import { type EvidenceHead, withEvidence } from "../../src/prm/evidence-head.js";
import type { Evidence } from "../../src/prm/features/names.js";
import { inspect } from "../../src/prm/inspect.js";
import { normalise } from "../../src/prm/normalise.js";
import type { ScoreRequest } from "../../src/prm/scorer.js";
import { OnnxScorer } from "../../src/prm/scorers/local/onnx-scorer.js";
import { REFUTED_CAP } from "../../src/prm/step-verifier.js";

/** All that any head needs to score a solution. Null for one that the network cannot read. */
export type Reading = { readonly network: readonly number[]; readonly evidence: readonly Evidence[] } | null;

/** The network's scores are kept in `cacheFile`, which must belong to the model in `folder`. */
export async function readAll(
  solutions: readonly ScoreRequest[],
  folder: string,
  cacheFile: string,
): Promise<Reading[]> {
  const lines = existsSync(cacheFile) ? readFileSync(cacheFile, "utf8").split("\n").filter(Boolean) : [];
  const cache = new Map<string, readonly number[]>(lines.map((line) => JSON.parse(line)));
  const scorer = await OnnxScorer.start({ folder, device: "auto", threads: 1, cacheBytes: 2 ** 28 });
  const read = async (solution: ScoreRequest): Promise<Reading> => {
    const text = { problem: normalise(solution.problem), steps: solution.steps.map(normalise) };
    if (text.steps.length === 0) return null;
    const key = createHash("sha256")
      .update(JSON.stringify([text.problem, text.steps]))
      .digest("base64");
    try {
      const network = cache.get(key) ?? (await scorer.score(text, new AbortController().signal)).scores;
      if (!cache.has(key)) appendFileSync(cacheFile, `${JSON.stringify([key, network])}\n`);
      return { network, evidence: inspect(text).evidence };
    } catch (error) {
      if (hasCode(error, "context_exceeded")) return null;
      throw error;
    }
  };
  return pLimit(8)
    .map(solutions, read)
    .finally(() => scorer.close());
}

/** The step scores that the verifier would give. */
export function scoresOf(reading: Reading, head: EvidenceHead | undefined): number[] | null {
  if (!reading) return null;
  return reading.evidence.map((evidence, at) =>
    Math.min(withEvidence(head, reading.network[at] ?? 0, evidence), evidence.refuted ? REFUTED_CAP : 1),
  );
}
