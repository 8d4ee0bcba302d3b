import { z } from "zod";
import { Aggregate, Score } from "../core/verify-schema.js";
import type { EvidenceHead } from "./evidence-head.js";
import { LIMITED_SCOPES } from "./scope.js";
import type { Scorer } from "./scorer.js";

/** Scores then break ties and close votes, and cannot overrule five samples with three. */
export const DEFAULT_TRUST = 0.375;

export const RecipeSettings = z.object({
  /** Whether it is shown steps without their repeats and asides. A PRM that can judge prose is better shown all. */
  plain: z.boolean().optional(),
  threshold: Score,
  aggregate: Aggregate,
  /** The problems that it was measured on, outside which it abstains. With none, it never does. */
  scope: z.enum([...LIMITED_SCOPES, "any"]).optional(),
  /** The share of a solution's vote that its score decides. */
  trust: Score.optional(),
});
export type RecipeSettings = z.infer<typeof RecipeSettings>;

/** A PRM. An imported or remote one is a scorer with no head, and a network-free one a head with no scorer. */
export interface Recipe extends RecipeSettings {
  /** `name@version`. The version follows from all that can change a score. */
  readonly id: string;
  readonly scorer?: Scorer;
  /** Fitted on this scorer's output, and of no use over another's. */
  readonly head?: EvidenceHead;
}
