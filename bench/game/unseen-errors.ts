import { Random } from "../../src/core/random.js";
import { editsOf } from "../../src/data/injector/edits.js";
import type { LabelledSolution } from "../../src/data/labelled.js";
import { judgeAttempt } from "../../src/training/game/oracle.js";
import { referenceOf, type Worked } from "../../src/training/game/references.js";

/** Kinds of error that the generator never makes. The exact checks pass all of them. */
const UNSEEN = ["invented", "extra_term", "swapped"] as const;

/** For each kind, wrong steps beside the reference steps that they replace. Only those two have labels. */
export function unseenErrors(worked: readonly Worked[], seed: number): LabelledSolution[] {
  const random = new Random(seed);
  return worked.flatMap((each) => {
    const reference = referenceOf(each, random);
    return UNSEEN.flatMap((kind) => {
      const [edit] = random.shuffled(editsOf(reference, [kind]));
      const steps = edit?.apply();
      if (!edit || !steps || judgeAttempt({ reference, at: edit.at, steps, kind }) !== "wrong") return [];
      return [reference.steps, steps].map((all) => ({
        problem: reference.problem,
        kind,
        steps: all.slice(0, edit.at + 1),
        labels: [...Array(edit.at).fill(null), all === reference.steps],
      }));
    });
  });
}
