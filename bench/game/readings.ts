import pLimit from "p-limit";
import { nullIfUnscorable } from "../../src/core/errors.js";
import { type EvidenceHead, withEvidence } from "../../src/prm/evidence-head.js";
import type { Evidence } from "../../src/prm/features/names.js";
import { inspect } from "../../src/prm/inspect.js";
import { openPrm } from "../../src/prm/open.js";
import { byStep, prepare } from "../../src/prm/prepare.js";
import type { ScoreRequest } from "../../src/prm/scorer.js";
import { REFUTED_CAP } from "../../src/prm/step-verifier.js";
import { withSavedScores } from "../saved-scores.js";

/** All that any head needs to score a solution. Null for one that the network cannot read. */
export type Reading = { readonly network: readonly number[]; readonly evidence: readonly Evidence[] } | null;

export async function readAll(solutions: readonly ScoreRequest[], folder: string): Promise<Reading[]> {
  const prm = await withSavedScores(await openPrm({ folder }, { threads: 1 }));
  const read = async (solution: ScoreRequest): Promise<Reading> => {
    if (solution.steps.length === 0) return null;
    const text = prepare(solution, prm.recipe);
    const found = await prm.score(text, new AbortController().signal).catch(nullIfUnscorable);
    return found && { network: byStep(text, found.scores), evidence: byStep(text, inspect(text).evidence) };
  };
  return pLimit(8)
    .map(solutions, read)
    .finally(() => prm.close());
}

/** The step scores that the verifier would give. */
export function scoresOf(reading: Reading, head: EvidenceHead | undefined): number[] | null {
  if (!reading) return null;
  return reading.evidence.map((evidence, at) =>
    Math.min(withEvidence(head, reading.network[at] ?? 0, evidence), evidence.refuted ? REFUTED_CAP : 1),
  );
}
