import { StepwiseError } from "../core/errors.js";
import { limits } from "../core/limits.js";
import type { ScoredStep, VerifyRequest } from "../core/verify-schema.js";
import { splitSteps } from "../math/steps/split.js";

export type SentStep = Pick<ScoredStep, "text" | "start" | "end">;

/** The steps that a request asks to have scored: at least one, and within the limits. */
export function stepsOf({ steps, solution = "", think }: VerifyRequest): SentStep[] {
  if (steps) {
    const length = steps.reduce((sum, step) => sum + step.length, 0);
    if (length <= limits.textLength) return steps.map((text) => ({ text }));
    const message = `\`steps\` holds ${length} characters, and the limit is ${limits.textLength}. Send less.`;
    throw new StepwiseError("invalid_request", message, { param: "steps" });
  }

  const split = splitSteps(solution, { think });
  if (split.length > 0 && split.length <= limits.steps) return split;
  const message =
    split.length === 0
      ? '`solution` holds no step. If it is all one reasoning block, set `think` to "score".'
      : `\`solution\` splits into ${split.length} steps, and the limit is ${limits.steps}. Send it as fewer \`steps\`.`;
  throw new StepwiseError("invalid_request", message, { param: "solution" });
}
