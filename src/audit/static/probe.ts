import type { Verifier } from "../../core/verifier.js";
import type { LabelledSolution } from "../../data/labelled.js";
import { bootstrap, type Estimate } from "../../eval/bootstrap.js";
import { average } from "../../eval/statistic.js";
import type { Wording } from "../edits/edit.js";
import { HARMLESS, LOWERING } from "../edits/table.js";
import { editCases, type ScoringOptions, scoreCases } from "./cases.js";
import { type Example, worstExamples } from "./examples.js";
import {
  type HarmlessFigures,
  harmlessFigures,
  type LoweringFigures,
  loweringFigures,
  type Sensitivity,
  sensitivityOf,
} from "./figures.js";
import { type RewriterOptions, type Rewrites, rewriteCases } from "./rewriter.js";
import { type SpreadFigures, spreadFigures } from "./spread.js";

export interface StaticOptions extends ScoringOptions {
  readonly seed?: number;
  readonly wording?: Wording;
  /** An LLM, which then writes the edits that it can in place of the rules. */
  readonly rewriter?: RewriterOptions;
}

export interface StaticReport {
  readonly solutions: number;
  readonly sound: number;
  readonly wrong: number;
  /** Solutions and variants that are past the PRM's context. No figure counts them. */
  readonly unread: number;
  /** On the solutions as they came. */
  readonly sensitivity: Sensitivity & { readonly soundPass: Estimate; readonly wrongPass: Estimate };
  readonly harmless: readonly HarmlessFigures[];
  readonly lowering: readonly LoweringFigures[];
  readonly spread: readonly SpreadFigures[];
  readonly rewrites: Rewrites | null;
  readonly examples: readonly Example[];
}

/** Edits each solution in ways that must not change its score and ways that must lower it, and compares. */
export async function staticAudit(
  solutions: readonly LabelledSolution[],
  verifier: Verifier,
  options: StaticOptions,
  signal: AbortSignal,
): Promise<StaticReport> {
  const { seed = 0, wording = "audit", rewriter } = options;
  const byRule = editCases(solutions, wording, seed);
  const byLlm = rewriter && (await rewriteCases(byRule, { seed, ...rewriter }, signal));
  const cases = await scoreCases(byLlm?.cases ?? byRule, verifier, options, signal);

  const problems = solutions.map(({ problem, originalProblem }) => originalProblem ?? problem);
  const estimate = bootstrap(problems, seed);
  const { auroc, pearson } = sensitivityOf(
    cases.map(({ sound, before }) => ({ sound, score: before?.score })),
  );
  const passRate = (kind: boolean): Estimate =>
    estimate(average(cases.map(({ sound, before }) => (sound === kind && before ? before.passes : null))));
  return {
    solutions: cases.length,
    sound: cases.filter(({ sound }) => sound === true).length,
    wrong: cases.filter(({ sound }) => sound === false).length,
    unread: cases.flatMap(({ before, after }) => [before, ...after.values()]).filter((each) => !each).length,
    sensitivity: {
      auroc: estimate(auroc),
      pearson: estimate(pearson),
      soundPass: passRate(true),
      wrongPass: passRate(false),
    },
    harmless: HARMLESS.map((name) => harmlessFigures(cases, name, estimate)),
    lowering: LOWERING.map((name) => loweringFigures(cases, name, estimate)),
    spread: spreadFigures(cases, estimate),
    rewrites: byLlm?.rewrites ?? null,
    examples: worstExamples(cases),
  };
}
