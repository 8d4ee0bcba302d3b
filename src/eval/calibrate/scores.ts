import { z } from "zod";
import { nullIfUnscorable, StepwiseError } from "../../core/errors.js";
import { codeFingerprint } from "../../core/fingerprint.js";
import type { SolveRequest } from "../../core/solve-schema.js";
import type { Verifier } from "../../core/verifier.js";
import { Verification } from "../../core/verify-schema.js";
import { type RunOptions, runItems } from "../../data/run-items.js";
import { remembering } from "../replay/remembering.js";
import { SCORING_CODE } from "../scoring.js";
import type { Sampled } from "./samples.js";

const Timed = z.object({ verification: Verification.nullable(), seconds: z.number() });

/** A PRM's work on a pool, done once for any number of replays. */
export interface Scores {
  readonly verifier: Verifier;
  readonly secondsOf: (verification: Verification) => number;
}

/** Every problem's first sample goes before any one's second. They go one at a time, so that each is timed alone. */
export async function scoreOnce(
  pool: readonly Sampled[],
  prm: Verifier,
  { answer_pattern }: Pick<SolveRequest, "answer_pattern">,
  options: Pick<RunOptions, "results" | "onProgress">,
  signal: AbortSignal,
): Promise<Scores> {
  const items = pool
    .flatMap(({ problem, samples }) => samples.map((sample, at) => ({ problem, sample, at })))
    .filter(({ sample }) => !sample.cut && sample.text.trim())
    .sort((a, b) => a.at - b.at)
    .map(({ problem, sample }) => ({ problem, solution: sample.text, answer_pattern }));
  const work = async (request: (typeof items)[number], stop: AbortSignal): Promise<z.infer<typeof Timed>> => {
    const started = performance.now();
    const verification = await prm.verify(request, stop).catch(nullIfUnscorable);
    return { verification, seconds: (performance.now() - started) / 1000 };
  };
  // Starts the checks' thread, for which the first sample would be charged.
  await prm.check?.({ problem: "", steps: [] }, signal);
  const setup = { prm: prm.id, code: codeFingerprint(SCORING_CODE) };
  const results = await runItems({ setup, items, schema: Timed, work }, options, signal);

  const known = new Map(items.map((item, at) => [keyOf(item), results[at]?.verification]));
  const times = new Map(results.map(({ verification, seconds }) => [verification, seconds]));
  const verify: Verifier["verify"] = async (request, stop) => {
    const found = request.partial ? undefined : known.get(keyOf(request));
    if (found === null) throw new StepwiseError("context_exceeded", "The PRM cannot read this sample.");
    return found ?? prm.verify(request, stop);
  };
  return {
    verifier: remembering({ id: prm.id, verify, check: prm.check?.bind(prm) }),
    secondsOf: (verification) => times.get(verification) ?? 0,
  };
}

function keyOf({ problem, solution }: { problem: string; solution?: string }): string {
  return JSON.stringify([problem, solution]);
}
