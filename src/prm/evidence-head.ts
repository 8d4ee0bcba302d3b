import { z } from "zod";
import { EVIDENCE_NAMES, type Evidence } from "../checks/evidence/names.js";
import { logit, sigmoid, sum } from "../core/numbers.js";

/**
 * A logistic model over the network's logit and a step's evidence. It stands outside the graph, so the checks
 * run beside the network and not before it, and cached attention state does not depend on them.
 */
export const EvidenceHead = z.object({
  bias: z.number(),
  network: z.number(),
  weights: z.partialRecord(z.enum(EVIDENCE_NAMES), z.number()),
});
export type EvidenceHead = z.infer<typeof EvidenceHead>;

/** A step's `model_score`. */
export function withEvidence(
  head: EvidenceHead | undefined,
  networkScore: number,
  evidence: Evidence,
): number {
  if (!head) return networkScore;
  const fromEvidence = sum(EVIDENCE_NAMES.map((name) => (head.weights[name] ?? 0) * (evidence[name] ?? 0)));
  return sigmoid(head.bias + head.network * logit(networkScore) + fromEvidence);
}
