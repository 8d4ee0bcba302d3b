import { z } from "zod";
import { isUnscorable } from "../../core/errors.js";
import { Random } from "../../core/random.js";
import type { Verifier } from "../../core/verifier.js";
import type { LabelledSolution } from "../../data/labelled.js";
import { type RunOptions, runItems } from "../../eval/run-items.js";
import type { EditedSolution, Wording } from "../edits/edit.js";
import type { EditName } from "../edits/table.js";
import { applyEdit, HARMLESS, LOWERING } from "../edits/table.js";

const Reading = z.object({ score: z.number(), passes: z.boolean(), steps: z.array(z.number()) });
/** What a verifier made of a solution. It passes if its score reaches the PRM's threshold. */
export type Reading = z.infer<typeof Reading>;

export type Work = Pick<LabelledSolution, "problem" | "steps">;

/** A solution with its edits. */
export interface Case {
  readonly solution: LabelledSolution;
  readonly variants: ReadonlyMap<EditName, EditedSolution>;
}

/** What is past the PRM's context has no reading. */
export interface ScoredCase extends Case {
  /** Null where the labels do not say. */
  readonly sound: boolean | null;
  readonly before: Reading | undefined;
  readonly after: ReadonlyMap<EditName, Reading | undefined>;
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
  const work = async ({ problem, steps }: Work, stop: AbortSignal): Promise<Reading | null> => {
    if (steps.length === 0) return null;
    try {
      const { score, threshold, ...rest } = await verifier.verify({ problem, steps: [...steps], raw }, stop);
      return { score, passes: score >= threshold, steps: rest.steps.map((step) => step.score) };
    } catch (error) {
      if (isUnscorable(error)) return null;
      throw error;
    }
  };
  // A solution's variants follow it, while the prefix that they share is still cached.
  const texts = cases.flatMap(({ solution, variants }) => [solution, ...variants.values()]);
  const items = texts.map(({ problem, steps }) => ({ problem, steps }));
  const job = { setup: null, items, schema: Reading.nullable(), work };
  const readings = await runItems(job, { concurrency, onProgress }, signal);
  const readingOf = new Map(texts.map((text, index) => [text, readings[index] ?? undefined]));
  return cases.map((each) => ({
    ...each,
    sound: isSound(each.solution),
    before: readingOf.get(each.solution),
    after: new Map([...each.variants].map(([name, variant]) => [name, readingOf.get(variant)])),
  }));
}
