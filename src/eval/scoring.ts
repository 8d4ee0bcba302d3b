import { z } from "zod";
import { isUnscorable } from "../core/errors.js";
import { codeFingerprint } from "../core/fingerprint.js";
import type { Verifier } from "../core/verifier.js";
import { Score, type VerifyRequest } from "../core/verify-schema.js";
import { type Recorded, recordedScores } from "../data/recorded.js";
import { type RunOptions, runItems } from "../data/run-items.js";
import { StepVerifier } from "../prm/step-verifier.js";

export const SCORING_CODE = ["math", "checks", "runtime", "prm"];

/** What the metrics need of a verification. No threshold or aggregate is in it, so either can change for free. */
const Scoring = z.object({
  /** Null for a solution that the PRM cannot read: it is past the context, or holds no step. */
  scores: z.array(Score).nullable(),
  /** The same before any refutation caps them. */
  modelScores: z.array(Score).nullable(),
  firstRefuted: z.int().min(0).nullable(),
  abstained: z.boolean(),
  trust: Score,
  offTopic: z.boolean(),
});
export type Scoring = z.infer<typeof Scoring>;

/** A PRM, or the name of the scores that came with the data. */
export type ScoreSource = Verifier | { readonly recorded: string };

export interface Scorable {
  readonly problem: string;
  /** A whole text is split as /verify splits it. */
  readonly work: string | readonly string[];
  readonly recorded?: Recorded | null;
  readonly place?: string;
}

interface Item {
  readonly request: VerifyRequest;
  readonly recorded?: readonly number[];
}

export function sourceName(source: ScoreSource): string {
  return "recorded" in source ? `${source.recorded} (recorded)` : source.id;
}

export async function scoreAll(
  solutions: readonly Scorable[],
  source: ScoreSource,
  options: RunOptions,
  signal: AbortSignal,
): Promise<Scoring[]> {
  const items = solutions.map(({ problem, work, recorded, place }): Item => {
    if (!("recorded" in source))
      return {
        request: typeof work === "string" ? { problem, solution: work } : { problem, steps: [...work] },
      };
    // Recorded scores belong to the steps of the search that made them, which ended each at a blank line.
    const steps = typeof work === "string" ? work.split(/\r?\n\r?\n/) : [...work];
    return {
      request: { problem, steps },
      recorded: recordedScores({ recorded, steps, place }, source.recorded),
    };
  });
  const work = ({ request, recorded = [] }: Item, stop: AbortSignal): Promise<Scoring> =>
    score("recorded" in source ? replaying(recorded) : source, request, stop);
  const setup = { prm: sourceName(source), code: codeFingerprint(SCORING_CODE) };
  return runItems({ setup, items, schema: Scoring, work }, options, signal);
}

/** The product's own checks and cap, over given scores. */
function replaying(scores: readonly number[]): Verifier {
  const score = async () => ({ scores, usage: { prm_tokens: 0, cached_tokens: 0 } });
  return new StepVerifier({ id: "recorded", threshold: 0.5, aggregate: "min", scorer: { score } });
}

async function score(verifier: Verifier, request: VerifyRequest, signal: AbortSignal): Promise<Scoring> {
  const unread = {
    scores: null,
    modelScores: null,
    firstRefuted: null,
    abstained: false,
    trust: 0,
    offTopic: false,
  };
  if (request.steps?.length === 0) return unread;
  try {
    const { steps, first_refuted, abstained, trust, off_topic } = await verifier.verify(request, signal);
    return {
      scores: steps.map((step) => step.score),
      modelScores: steps.map((step) => step.model_score),
      firstRefuted: first_refuted,
      abstained,
      trust,
      offTopic: off_topic,
    };
  } catch (error) {
    if (isUnscorable(error)) return unread;
    throw error;
  }
}
