import { firstRefuted } from "../../src/checks/corrections.js";
import { nullIfUnscorable } from "../../src/core/errors.js";
import type { Verifier } from "../../src/core/verifier.js";
import type { Pool } from "../../src/data/pools.js";
import { gradeCandidates } from "../../src/eval/pool/score.js";
import type { Graded } from "../../src/eval/vote.js";
import { splitSteps } from "../../src/math/steps/split.js";
import type { Ballot } from "../../src/search/select.js";

/** A recorded sample, as a search would see it and as the pool's answer grades it. */
export interface Cast extends Ballot, Graded {
  readonly text: string;
  readonly threshold: number | undefined;
  /** Whether any claim of it is refuted, corrected later or not. */
  readonly slipped: boolean;
}

const NEVER = new AbortController().signal;

export async function ballotsOf(pool: Pool, verifier: Verifier): Promise<Cast[]> {
  const { problem, candidates } = pool;
  const ballots = gradeCandidates(pool).map(async ({ group, correct, marked }, at): Promise<Cast> => {
    const text = candidates[at]?.text ?? "";
    const found = await verifier.verify({ problem, solution: text }, NEVER).catch(nullIfUnscorable);
    const checks =
      found?.steps.map((step) => step.checks) ??
      (await verifier.check?.({ problem, steps: splitSteps(text).map((step) => step.text) }, NEVER)) ??
      [];
    return {
      ...{ text, group, correct, threshold: found?.threshold },
      // The group's number stands in for the answer, which would cost far more to compare again.
      answer: group === null ? null : String(group),
      answer_marked: marked,
      score: found?.score ?? null,
      trust: found?.trust ?? 0,
      off_topic: found?.off_topic ?? false,
      first_refuted: firstRefuted(checks),
      slipped: checks.flat().some(({ status }) => status === "refuted"),
    };
  });
  return Promise.all(ballots);
}
