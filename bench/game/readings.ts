import type { LabelledSolution } from "../../src/data/labelled.js";
import type { Judged } from "../../src/eval/steps/scored.js";
import { type EvidenceHead, withEvidence } from "../../src/prm/evidence-head.js";
import { inspect } from "../../src/prm/inspect.js";
import { byStep, idleOpening, type Prepared, prepare } from "../../src/prm/prepare.js";
import type { Scorer } from "../../src/prm/scorer.js";
import { REFUTED_CAP } from "../../src/prm/step-verifier.js";

/** Some solutions, with the step scores that the verifier would give them under a head. */
export type Readings = (head: EvidenceHead) => Judged[];

/** Reads and checks them once, for any number of heads. */
export async function readingsOf(
  scorer: Scorer | undefined,
  solutions: readonly LabelledSolution[],
  signal: AbortSignal,
): Promise<Readings> {
  const read = async (text: Prepared): Promise<(head: EvidenceHead) => number[]> => {
    const { evidence } = inspect(text);
    const request = { problem: text.problem, steps: text.shown, withSignals: true };
    const found = await scorer?.score(request, signal);
    return (head) =>
      evidence.map((step, at) =>
        Math.min(
          withEvidence(head, found?.scores[at] ?? 0.5, step, found?.signals?.[at]),
          step.refuted ? REFUTED_CAP : 1,
        ),
      );
  };
  const rows: ((head: EvidenceHead) => Judged)[] = [];
  for (const solution of solutions) {
    const text = prepare(solution, { plain: true });
    const idle = idleOpening(text);
    const [shown, opening] = [await read(text), idle && (await read(idle))];
    rows.push((head) => ({ ...solution, scores: byStep(text, shown(head), opening?.(head)[0]) }));
  }
  return (head) => rows.map((row) => row(head));
}
