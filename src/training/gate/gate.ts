import type { GateReport, SuiteResult } from "../../core/gate-schema.js";
import { countProblems } from "../../data/problem-key.js";
import { hasNetwork, readAnyManifest } from "../../prm/manifest.js";
import { recipeOf } from "../../prm/open.js";
import type { Scorer } from "../../prm/scorer.js";
import { StepVerifier } from "../../prm/step-verifier.js";
import { type FrozenOptions, openFrozen } from "../frozen.js";
import { anchorSuite } from "./anchor-suite.js";
import { auditSuite } from "./audit-suite.js";
import type { Comparison, GatedPrm, Suite } from "./comparison.js";
import type { HeldOut } from "./held-out.js";
import { heldOutSuite } from "./held-out-suite.js";
import { reasonFor } from "./rules.js";

const SUITES: readonly Suite[] = [heldOutSuite, anchorSuite, auditSuite];

export interface GateOptions extends FrozenOptions {
  /** Model folders. */
  readonly live: string;
  readonly candidate: string;
  readonly heldOut: HeldOut;
  readonly seed: number;
}

/** Loads both folders from disk, so what is judged is what would serve. A network that they share reads once. */
export async function judgeCandidate(options: GateOptions, signal: AbortSignal): Promise<GateReport> {
  const scorers = new Map<string, Scorer | undefined>();
  const open = async (folder: string): Promise<GatedPrm> => {
    const manifest = await readAnyManifest(folder);
    const network = (hasNetwork(manifest) && manifest.network) || folder;
    if (!scorers.has(network)) scorers.set(network, await openFrozen(folder, options, signal));
    return {
      verifier: new StepVerifier(recipeOf(manifest, scorers.get(network))),
      threshold: manifest.threshold,
    };
  };
  try {
    const { heldOut, seed } = options;
    return await judge(
      { live: await open(options.live), candidate: await open(options.candidate), heldOut, seed },
      signal,
    );
  } finally {
    for (const scorer of scorers.values()) await scorer?.close?.();
  }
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
