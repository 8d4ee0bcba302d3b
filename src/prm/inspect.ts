import { withCorrections } from "../checks/corrections.js";
import { checkOrRecall } from "../checks/recent.js";
import type { Check } from "../core/verify-schema.js";
import { gatherEvidence } from "./features/evidence.js";
import type { Evidence } from "./features/names.js";
import { ignoresQuestion } from "./features/relevance.js";
import type { Prepared } from "./prepare.js";

export interface InspectRequest extends Prepared {
  /** Whether to ask if the work is about its problem, which only finished work can show. */
  readonly checkTopic?: boolean;
  readonly skipChecks?: boolean;
}

export interface Inspection {
  /** For each step. */
  readonly checks: Check[][];
  /** For each shown text, from the text up to its end. */
  readonly evidence: Evidence[];
  readonly offTopic: boolean;
}

/** All that is found without a scorer. */
export function inspect(request: InspectRequest): Inspection {
  const { problem, steps, context = [], shown, places, checkTopic = false, skipChecks } = request;
  const checks = skipChecks
    ? steps.map(() => [])
    : withCorrections(steps, checkOrRecall(problem, steps, context));
  const questions = new Set([problem, [...context, problem].join("\n\n")]);
  return {
    checks,
    evidence: gatherEvidence(
      problem,
      shown,
      places.map((at) => checks[at] ?? []),
    ),
    offTopic: checkTopic && [...questions].every((asked) => ignoresQuestion(asked, steps)),
  };
}
