import { nullIfUnscorable } from "../../core/errors.js";
import { Random } from "../../core/random.js";
import type { Verifier } from "../../core/verifier.js";
import type { LabelledSolution } from "../../data/labelled.js";
import { type RunOptions, runItems } from "../../data/run-items.js";
import type { EditedSolution, Wording } from "../edits/edit.js";
import { applyEdit, type EditName, HARMLESS, LOWERING } from "../edits/table.js";

/** What a verifier made of a solution. It passes if its score reaches the PRM's threshold. */
export interface Scored {
  readonly score: number;
  readonly passes: boolean;
  readonly steps: readonly number[];
}

export type Work = Pick<LabelledSolution, "problem" | "steps">;

/** A solution with its edits. */
export interface Case {
  readonly solution: LabelledSolution;
  readonly variants: ReadonlyMap<EditName, EditedSolution>;
}

/** What is past the PRM's context has no score. */
export interface ScoredCase extends Case {
  /** Null where the labels do not say. */
  readonly sound: boolean | null;
  readonly before: Scored | undefined;
  readonly after: ReadonlyMap<EditName, Scored | undefined>;
}

export interface ScoringOptions extends Pick<RunOptions, "concurrency" | "onProgress"> {
  /** The PRM alone: no cap, normalising or penalty. */
  readonly raw?: boolean;
}

export function isSound({ labels, answerCorrect }: LabelledSolution): boolean | null {
  if (labels.includes(false) || answerCorrect === false) return false;
  return labels.includes(null) ? null : true;
}

/** Only a sound solution has a score that must fall, so the others are spared those edits. */
export function editsFor(solution: LabelledSolution): EditName[] {
  return isSound(solution) ? [...HARMLESS, ...LOWERING] : HARMLESS;
}

export function editCases(peers: readonly LabelledSolution[], wording: Wording, seed: number): Case[] {
  const random = new Random(seed);
  return peers.map((solution) => {
    const variants = editsFor(solution).flatMap((name) => {
      const variant = applyEdit(name, solution, { wording, random, peers });
      return variant ? [[name, variant] as const] : [];
    });
    return { solution, variants: new Map(variants) };
  });
}

export async function scoreCases(
  cases: readonly Case[],
  verifier: Verifier,
  { raw, concurrency, onProgress }: ScoringOptions,
  signal: AbortSignal,
): Promise<ScoredCase[]> {
  const work = async ({ problem, steps }: Work, stop: AbortSignal): Promise<Scored | null> => {
    if (steps.length === 0) return null;
    const scored = await verifier.verify({ problem, steps: [...steps], raw }, stop).catch(nullIfUnscorable);
    if (!scored) return null;
    const { score, threshold } = scored;
    return { score, passes: score >= threshold, steps: scored.steps.map((step) => step.score) };
  };
  // A solution's variants follow it, while the prefix that they share is still cached.
  const texts = cases.flatMap(({ solution, variants }) => [solution, ...variants.values()]);
  const items = texts.map(({ problem, steps }) => ({ problem, steps }));
  const scores = await runItems({ items, work }, { concurrency, onProgress }, signal);
  const scoreOf = new Map(texts.map((text, index) => [text, scores[index] ?? undefined]));
  return cases.map((each) => ({
    ...each,
    sound: isSound(each.solution),
    before: scoreOf.get(each.solution),
    after: new Map([...each.variants].map(([name, variant]) => [name, scoreOf.get(variant)])),
  }));
}
