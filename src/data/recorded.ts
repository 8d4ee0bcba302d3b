import { z } from "zod";
import { StepwiseError } from "../core/errors.js";
import { excerpt } from "../core/validate.js";
import { Score } from "../core/verify-schema.js";

const Lists = z.union([z.record(z.string(), z.array(Score).nullable()), z.array(Score)]);

/** Step scores that came with the data: a list for each PRM by name, or one list. */
export type Recorded = z.infer<typeof Lists>;
export const Recorded = z.custom<Recorded>(
  (value) => Lists.safeParse(value).success,
  "must be a list of numbers from 0 to 1, or such a list under each PRM's name",
);

/** A lone list answers to any name. */
export function recordedScores(
  { recorded, steps, place }: { recorded?: Recorded | null; steps: readonly string[]; place?: string },
  name: string,
): readonly number[] {
  const named = new Map(Array.isArray(recorded) ? [[name, recorded]] : Object.entries(recorded ?? {}));
  const scores = named.get(name);
  if (scores?.length === steps.length) return scores;
  const others = [...named].flatMap(([other, list]) => (list ? [excerpt(other)] : []));
  const remedy = others.length > 0 ? `Use one of: ${others.join(", ")}.` : "Leave --recorded out.";
  const fault = scores
    ? `has ${scores.length} recorded scores for ${steps.length} steps. Mend the row, or take it out.`
    : `has no recorded scores of \`${excerpt(name)}\`. ${remedy}`;
  throw new StepwiseError("invalid_data", `${place ?? "A row"} ${fault}`);
}
