import type { StepwiseClient } from "../../src/client/index.js";
import { isRight } from "../is-right.js";
import type { Cost } from "../metered-solver/meter.js";
import type { MeteredSolver } from "../metered-solver/server.js";
import type { ItsHub } from "../peers/its-hub.js";
import { type Arm, VOTE } from "./arms.js";
import { type Fault, faultOf } from "./faults.js";
import type { WorkedProblem } from "./problems.js";

/** The limits are twice what a sound solution needs. */
export const SAMPLING = { temperature: 0.8, max_steps: 8, max_sample_tokens: 128 } as const;

/** One arm's try at one problem. */
export interface Attempt extends Cost {
  readonly answer: string | null;
  readonly correct: boolean;
  readonly confidence?: number;
  /** For a plain vote: what was wrong with each sample, or null where its answer was right. */
  readonly faults?: readonly (Fault | null)[];
}

export interface Sides {
  readonly solver: MeteredSolver;
  readonly ours: StepwiseClient;
  readonly peer: () => Promise<ItsHub>;
  readonly tokenMs: number;
}

export async function attempt(sides: Sides, arm: Arm, k: number, worked: WorkedProblem): Promise<Attempt> {
  const sampling = { ...SAMPLING, problem: worked.problem, k };
  const search = async (): Promise<Pick<Attempt, "answer" | "confidence" | "faults">> => {
    if ("algorithm" in arm) return (await sides.peer()).solve(arm.algorithm, sampling);
    const { answer, confidence, candidates } = await sides.ours.solve({
      ...sampling,
      ...arm.request,
      seed: 0,
    });
    if (arm.name !== VOTE) return { answer, confidence };
    const faults = candidates.map((each) =>
      isRight(each.answer, worked.answer) ? null : faultOf(each.solution, worked),
    );
    return { answer, confidence, faults };
  };
  // Ours hang up on calls, so their cost depends on the pace. A baseline's does not, and it need not wait.
  const found = await sides.solver.metered(worked.problem, arm.baseline ? 0 : sides.tokenMs, search);
  return { ...found, correct: isRight(found.answer, worked.answer) };
}
