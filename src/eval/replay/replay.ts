import type { SolveRequest } from "../../core/solve-schema.js";
import type { Verifier } from "../../core/verifier.js";
import type { Verification } from "../../core/verify-schema.js";
import { type Searched, searchFor } from "../../search/solve.js";
import { Clock } from "./clock.js";
import { type RecordedSample, recordedSolver } from "./recorded-solver.js";

export type { RecordedSample };

export interface Replayed extends Pick<Searched, "result" | "signs"> {
  /** In the unit of the samples' `time`. */
  readonly wait: number;
  /** How many solutions the PRM read. */
  readonly scored: number;
}

/**
 * Runs a search of whole samples over recorded ones, on a virtual clock. Samples do not slow each other down, and a
 * cancelled one stops at once. Scorings take turns, each for its `scoringTime`.
 */
export async function replay(
  request: SolveRequest,
  samples: readonly RecordedSample[],
  verifier: Verifier,
  scoringTime: (verification: Verification) => number = () => 0,
): Promise<Replayed> {
  const clock = new Clock();
  let [scored, busyUntil] = [0, 0];
  const timed: Verifier = {
    id: verifier.id,
    check: async (checkable, signal) =>
      clock.hold(verifier.check?.(checkable, signal) ?? Promise.resolve([])),
    async verify(verifiable, signal) {
      scored++;
      const verification = await clock.hold(verifier.verify(verifiable, signal));
      busyUntil = Math.max(busyUntil, clock.now) + scoringTime(verification);
      await clock.sleep(busyUntil - clock.now, signal);
      return verification;
    },
  };
  const parts = { solver: recordedSolver(samples, clock), verifier: timed };
  const { result, signs } = await clock.run(searchFor(request, parts, new AbortController().signal));
  return { result, signs, wait: clock.now, scored };
}
