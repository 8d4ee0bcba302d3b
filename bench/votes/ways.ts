import { sum } from "../../src/core/numbers.js";
import { SolveRequest } from "../../src/core/solve-schema.js";
import type { Verifier } from "../../src/core/verifier.js";
import { type RecordedSample, replay } from "../../src/eval/replay/replay.js";
import { type Graded, voteAccuracy } from "../../src/eval/vote.js";
import { isRight } from "../is-right.js";
import { samplesUntilSure } from "./beta-rule.js";

export interface Problem {
  readonly problem: string;
  readonly answer: string;
  readonly samples: readonly (RecordedSample & Graded)[];
}

/** One problem, with its samples in one order, answered one way. A token takes one unit of time. */
export interface Trial {
  /** A share, where a tied vote is broken by lot. */
  readonly right: number;
  readonly output: number;
  readonly wait: number;
  readonly scored?: number;
  readonly confidence?: number;
}

export type Way = (problem: Problem) => Promise<Trial>;

/** The first is what the rest are measured against. */
export const WAYS: Record<string, Way> = {
  "vote of 32": async ({ samples }) => vote(samples.slice(0, 32)),
  "vote of 8": async ({ samples }) => vote(samples.slice(0, 8)),
  async "Beta 0.95 rule, one by one"({ samples }) {
    const trial = vote(samples.slice(0, samplesUntilSure(samples.slice(0, 32), 0.95)));
    return { ...trial, wait: trial.output };
  },
};

function vote(samples: Problem["samples"]): Trial {
  const lengths = samples.map(({ tokens }) => tokens);
  return { right: voteAccuracy(samples), output: sum(lengths), wait: Math.max(...lengths) };
}

export function searchWay(options: object, verifier: Verifier): Way {
  return async ({ problem, answer, samples }) => {
    const { result, wait, scored } = await replay(
      SolveRequest.parse({ problem, ...options }),
      samples,
      verifier,
    );
    const { usage, confidence } = result;
    return {
      right: Number(isRight(result.answer, answer)),
      output: usage.solver_completion_tokens,
      wait,
      scored,
      confidence,
    };
  };
}
