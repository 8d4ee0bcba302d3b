import { StepwiseError } from "../core/errors.js";
import { LimitError, limits } from "../core/limits.js";
import type { Verifiable } from "../core/verifier.js";
import type { ScoredStep } from "../core/verify-schema.js";
import { splitSteps } from "../math/steps/split.js";

export type SentStep = Pick<ScoredStep, "text" | "start" | "end">;

/** The steps that a request asks to have scored: at least one, and within the limits. */
export function stepsOf({ steps, solution = "", think, maxSteps = limits.steps }: Verifiable): SentStep[] {
  if (steps) {
    const length = steps.reduce((sum, step) => sum + step.length, 0);
    if (length <= limits.textLength) return steps.map((text) => ({ text }));
    const message = `\`steps\` holds ${length} characters, and the limit is ${limits.textLength}. Send less.`;
    throw new StepwiseError("limit_exceeded", message, { param: "steps" });
  }

  const split = splitSteps(solution, { think });
  if (split.length > maxSteps) {
    const message = `\`solution\` splits into ${split.length} steps, and the limit is ${maxSteps}. Send it as fewer \`steps\`.`;
    throw new LimitError("steps", message, { param: "solution" });
  }
  if (split.length > 0) return split;
  const message = '`solution` holds no step. If it is all one reasoning block, set `think` to "score".';
  throw new StepwiseError("invalid_request", message, { param: "solution" });
}
