import { z } from "zod";
import { logit } from "../core/numbers.js";
import type { Verifier } from "../core/verifier.js";
import type { Solution } from "./solutions.js";

/** The step of a solution that the PRM is least sure of. */
export const Doubt = z.object({
  steps: z.array(z.string()),
  target: z.int(),
  /** Its distance from the PRM's threshold, in logits. */
  margin: z.number(),
});
export type Doubt = z.infer<typeof Doubt>;

/** Steps after the PRM's first error are passed over: if it is right about that, they can get no label. */
export async function findDoubt(
  { problem, steps }: Solution,
  verifier: Verifier,
  signal: AbortSignal,
): Promise<Doubt> {
  const scored = await verifier.verify({ problem, steps: [...steps], partial: true }, signal);
  const margins = scored.steps
    .slice(0, (scored.first_error ?? steps.length) + 1)
    .map(({ score }) => Math.abs(logit(score) - logit(scored.threshold)));
  const margin = Math.min(...margins);
  return { steps: [...steps], target: margins.indexOf(margin), margin };
}
