import { checkSolution } from "../checks/check-solution.js";
import { withCorrections } from "../checks/corrections.js";
import type { Checkable } from "../core/verifier.js";
import type { Check } from "../core/verify-schema.js";
import { gatherEvidence } from "./features/evidence.js";
import type { Evidence } from "./features/names.js";
import { ignoresQuestion } from "./features/relevance.js";

export interface InspectRequest extends Checkable {
  /** What the evidence is gathered from, if not the steps themselves. A step that is null here has none. */
  readonly shown?: readonly (string | null)[];
  /** Whether to ask if the work is about its problem, which only finished work can show. */
  readonly checkTopic?: boolean;
  readonly skipChecks?: boolean;
}

export interface Inspection {
  /** For each step, from the text up to its end. */
  readonly checks: Check[][];
  /** Likewise, for each step that is shown. */
  readonly evidence: Evidence[];
  readonly offTopic: boolean;
}

export function inspect({
  problem,
  steps,
  context = [],
  shown = steps,
  checkTopic = false,
  skipChecks,
}: InspectRequest): Inspection {
  const checks = skipChecks
    ? steps.map(() => [])
    : withCorrections(steps, checkSolution(problem, steps, context));
  const texts = shown.filter((text) => text !== null);
  const evidence = gatherEvidence(
    problem,
    texts,
    checks.filter((_, at) => typeof shown[at] === "string"),
  );
  return {
    checks,
    evidence,
    offTopic:
      checkTopic &&
      [problem, [...context, problem].join("\n\n")].every((asked) => ignoresQuestion(asked, steps)),
  };
}
