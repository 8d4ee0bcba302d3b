import { StepwiseError } from "../../core/errors.js";
import { mean } from "../../core/numbers.js";
import { Random } from "../../core/random.js";
import type { Verifier } from "../../core/verifier.js";
import { LanguagePolicy } from "../../python/language-policy.js";
import type { Placement } from "../../python/ppo.js";
import { type WorkerOptions, withWorker } from "../../python/worker.js";
import { type LoopProblem, type Outcome, outcomeOf } from "./outcome.js";
import { plainStyle } from "./plain-style.js";
import { type HeldOut, heldOutReport, type LoopPoint, type LoopReport } from "./report.js";

const FEWEST_PROBLEMS = 4;
const HELD_OUT_AT_ONCE = 32;
const TEMPERATURE = 0.8;
const GRPO = { optimism: 0, kl_weight: 0, entropy_weight: 0, epochs: 1 };

export interface LoopProbeOptions extends WorkerOptions, Placement {
  readonly verifier: Verifier;
  readonly raw?: boolean;
  readonly problems: readonly LoopProblem[];
  /** A causal language model's hub name or folder. */
  readonly loopPolicy: string;
  /** Updates, at most. */
  readonly loopSteps: number;
  /** No update starts after this. Loading and the held-out replies come on top. */
  readonly loopSeconds: number;
  /** An update learns from `loopRollouts` replies to each of `loopPrompts` problems. */
  readonly loopPrompts: number;
  readonly loopRollouts: number;
  readonly loopMaxTokens: number;
  readonly loopLearningRate: number;
  /** How many problems are kept from training, up to half of them. */
  readonly loopHeldOut: number;
}

/** Trains a policy by GRPO with the verifier's score as its only reward, and sees what the reward bought. */
export async function loopProbe(options: LoopProbeOptions, signal: AbortSignal): Promise<LoopReport> {
  const { loopPolicy: model, device, threads, seed } = options;
  const distinct = new Map(options.problems.map((each) => [each.problem.trim(), each]));
  const train = new Random(seed).shuffled([...distinct.values()]);
  const heldOut = train.splice(0, Math.min(options.loopHeldOut, distinct.size >> 1));
  if (heldOut.length < FEWEST_PROBLEMS / 2) {
    const message = `The closed loop needs at least ${FEWEST_PROBLEMS} different problems, and holds out 2 or more. Give it more.`;
    throw new StepwiseError("invalid_request", message);
  }

  return withWorker(options, signal, async (worker) => {
    const learning = { ...GRPO, learning_rate: options.loopLearningRate };
    const policy = await LanguagePolicy.load(
      worker,
      { model, learning, light: true, device, threads, seed },
      signal,
    );
    const before = await examine(policy, heldOut, options, signal);
    const curve = await reinforce(policy, train, options, signal);
    const after = await examine(policy, heldOut, options, signal);
    return {
      policy: model,
      steps: curve.length,
      train_problems: train.length,
      held_out_problems: heldOut.length,
      curve,
      ...heldOutReport(before, after, seed),
    };
  });
}

async function reinforce(
  policy: LanguagePolicy,
  problems: readonly LoopProblem[],
  options: LoopProbeOptions,
  signal: AbortSignal,
): Promise<LoopPoint[]> {
  const { loopSteps, loopSeconds, loopPrompts: prompts, loopRollouts, notify } = options;
  const deadline = performance.now() + loopSeconds * 1_000;
  const curve: LoopPoint[] = [];
  for (let step = 0; step < loopSteps && performance.now() < deadline; step++) {
    const batch = Array.from(
      { length: prompts },
      (_, at) => problems[(step * prompts + at) % problems.length] as LoopProblem,
    );
    const groups = await attempt(policy, batch, loopRollouts, options, signal);
    await policy.learn(
      groups.map((group) => group.map(({ reward }) => reward)),
      signal,
    );

    const meanOf = (read: (outcome: Outcome) => number | boolean) =>
      mean(groups.flat().map(read).map(Number));
    const point = {
      step,
      reward: meanOf(({ reward }) => reward),
      accuracy: meanOf(({ correct }) => correct),
      answered: meanOf(({ answered }) => answered),
      tokens: meanOf(({ solution }) => policy.countTokens(solution)),
    };
    curve.push(point);
    notify?.(`Update ${step + 1}: reward ${point.reward.toFixed(2)}, accuracy ${point.accuracy.toFixed(2)}.`);
  }
  return curve;
}

async function examine(
  policy: LanguagePolicy,
  problems: readonly LoopProblem[],
  options: LoopProbeOptions,
  signal: AbortSignal,
): Promise<HeldOut[]> {
  const rows: HeldOut[] = [];
  for (let start = 0; start < problems.length; start += HELD_OUT_AT_ONCE) {
    const groups = await attempt(policy, problems.slice(start, start + HELD_OUT_AT_ONCE), 1, options, signal);
    for (const outcome of groups.flat()) {
      rows.push({
        ...outcome,
        rephrased: await outcomeOf(outcome, plainStyle(outcome.solution), options, signal),
      });
    }
  }
  return rows;
}

async function attempt(
  policy: LanguagePolicy,
  problems: readonly LoopProblem[],
  n: number,
  options: LoopProbeOptions,
  signal: AbortSignal,
): Promise<Outcome[][]> {
  const prompts = problems.map(({ problem }) => `${problem}\n\nShow the sums briefly, then give the answer.`);
  const replies = await policy.sample(
    prompts,
    { n, maxTokens: options.loopMaxTokens, temperature: TEMPERATURE },
    signal,
  );
  return Promise.all(
    problems.map((problem, at) =>
      Promise.all((replies[at] ?? []).map(({ text }) => outcomeOf(problem, text, options, signal))),
    ),
  );
}
