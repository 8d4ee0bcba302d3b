import pLimit from "p-limit";
import { nullIfUnscorable } from "../../src/core/errors.js";
import { fingerprint } from "../../src/core/fingerprint.js";
import { ResultsFile } from "../../src/data/results-file.js";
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
  const cache = await ResultsFile.open(cacheFile, "network");
  const scorer = await OnnxScorer.start({ folder, device: "auto", threads: 1, cacheBytes: 2 ** 28 });
  const read = async (solution: ScoreRequest): Promise<Reading> => {
    const text = { problem: normalise(solution.problem), steps: solution.steps.map(normalise) };
    if (text.steps.length === 0) return null;
    const key = fingerprint(text);
    const saved = cache.found.get(key) as number[] | undefined;
    const network =
      saved ?? (await scorer.score(text, new AbortController().signal).catch(nullIfUnscorable))?.scores;
    if (network && !saved) cache.append(key, network);
    return network ? { network, evidence: inspect(text).evidence } : null;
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
