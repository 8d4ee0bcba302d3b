import type { Verifier } from "../../src/core/verifier.js";
import type { Verification } from "../../src/core/verify-schema.js";
import type { LabelledSolution } from "../../src/data/labelled.js";
import type { Judged } from "../../src/eval/steps/scored.js";
import type { Group } from "./samples.js";

export type Verified = Judged & { readonly verification: Verification };

const NEVER = new AbortController().signal;

export async function verifyAll(verifier: Verifier, groups: readonly Group[]): Promise<Verified[][]> {
  const verify = async (solution: LabelledSolution): Promise<Verified> => {
    const verification = await verifier.verify(
      { problem: solution.problem, steps: [...solution.steps] },
      NEVER,
    );
    return { ...solution, verification, scores: verification.steps.map(({ score }) => score) };
  };
  const all: Verified[][] = [];
  for (const group of groups) all.push(await Promise.all(group.map(verify)));
  return all;
}
