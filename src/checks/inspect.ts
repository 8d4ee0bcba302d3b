import type { Check } from "../core/verify-schema.js";
import { checkSolution } from "./check-solution.js";
import { gatherEvidence } from "./evidence/evidence.js";
import type { Evidence } from "./evidence/names.js";

export interface InspectRequest {
  readonly problem: string;
  readonly steps: readonly string[];
  readonly skipChecks?: boolean;
}

/** One entry for each step, from the text up to its end. */
export interface Inspection {
  readonly checks: Check[][];
  readonly evidence: Evidence[];
}

export function inspect({ problem, steps, skipChecks }: InspectRequest): Inspection {
  const checks = skipChecks ? steps.map(() => []) : checkSolution(problem, steps);
  return { checks, evidence: gatherEvidence(problem, steps, checks) };
}
