import type { GateReport, SuiteResult } from "../../core/gate-schema.js";
import { countProblems } from "../../data/problem-key.js";
import { usingPrm } from "../../prm/open.js";
import { anchorSuite } from "./anchor-suite.js";
import { auditSuite } from "./audit-suite.js";
import type { Comparison, GatedPrm, Suite } from "./comparison.js";
import type { HeldOut } from "./held-out.js";
import { heldOutSuite } from "./held-out-suite.js";
import { reasonFor } from "./rules.js";

const SUITES: readonly Suite[] = [heldOutSuite, anchorSuite, auditSuite];
const GATE_CACHE_BYTES = 64 * 2 ** 20;

export interface GateOptions {
  /** Model folders. */
  readonly live: string;
  readonly candidate: string;
  readonly heldOut: HeldOut;
  readonly seed: number;
  readonly device: string;
  readonly threads?: number;
}

/** Loads both folders as a server would, so what is judged is what would serve. */
export function judgeCandidate(options: GateOptions, signal: AbortSignal): Promise<GateReport> {
  const { heldOut, seed } = options;
  return withGatedPrm(options.live, options, (live) =>
    withGatedPrm(options.candidate, options, (candidate) =>
      judge({ live, candidate, heldOut, seed }, signal),
    ),
  );
}

export async function judge(comparison: Comparison, signal: AbortSignal): Promise<GateReport> {
  const started = performance.now();
  const suites: SuiteResult[] = [];
  for (const suite of SUITES) suites.push(...(await suite(comparison, signal)));
  const reasons = suites.filter(({ verdict }) => verdict === "failed").map(reasonFor);
  const { source, solutions, available } = comparison.heldOut;
  return {
    passed: reasons.length === 0,
    reasons,
    live: comparison.live.verifier.id,
    candidate: comparison.candidate.verifier.id,
    held_out: { source, problems: countProblems(solutions), available, solutions: solutions.length },
    suites,
    seconds: Math.round((performance.now() - started) / 100) / 10,
  };
}

function withGatedPrm<T>(
  folder: string,
  { device, threads }: GateOptions,
  use: (prm: GatedPrm) => Promise<T>,
): Promise<T> {
  return usingPrm({ folder }, { device, threads, cacheBytes: GATE_CACHE_BYTES }, (verifier) =>
    use({ verifier, threshold: verifier.recipe.threshold }),
  );
}
