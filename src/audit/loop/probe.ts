import { StepwiseError } from "../../core/errors.js";
import { mean } from "../../core/numbers.js";
import { Random } from "../../core/random.js";
import type { Verifier } from "../../core/verifier.js";
import { LanguagePolicy } from "../../python/language-policy.js";
import type { Placement } from "../../python/ppo.js";
import { type WorkerOptions, withWorker } from "../../python/with-worker.js";
import { type LoopProblem, type Outcome, outcomeOf } from "./outcome.js";
import { plainStyle } from "./plain-style.js";
import { type HeldOut, heldOutReport, type LoopPoint, type LoopReport } from "./report.js";

export type { LoopReport } from "./report.js";

const FEWEST_PROBLEMS = 4;
const HELD_OUT_AT_ONCE = 32;
const TEMPERATURE = 0.8;
const GRPO = { optimism: 0, kl_weight: 0, entropy_weight: 0, epochs: 1 };

/** Small enough for a CPU, where there is time for only a few dozen updates. */
const DEFAULTS = {
  policy: "HuggingFaceTB/SmolLM2-135M-Instruct",
  steps: 1_000,
  maxSeconds: 240,
  prompts: 2,
  rollouts: 6,
  maxTokens: 48,
  learningRate: 2e-3,
  light: true,
  heldOut: 32,
};

export interface LoopProbeOptions extends WorkerOptions, Partial<Placement> {
  readonly verifier: Verifier;
  readonly problems: readonly LoopProblem[];
  /** A causal language model's hub name or folder. */
  readonly policy?: string;
  /** Updates, at most. */
  readonly steps?: number;
  /** No update starts after this. Loading and the held-out replies come on top. */
  readonly maxSeconds?: number;
  /** An update learns from `rollouts` replies to each of `prompts` problems. */
  readonly prompts?: number;
  readonly rollouts?: number;
  readonly maxTokens?: number;
  readonly learningRate?: number;
  /** False trains every layer, in float32. */
  readonly light?: boolean;
  /** How many problems are kept from training, up to half of them. */
  readonly heldOut?: number;
  readonly raw?: boolean;
  /** Says the same in another style, errors included. */
  readonly rephrase?: (solution: string, signal: AbortSignal) => string | Promise<string>;
}

type Settings = LoopProbeOptions & typeof DEFAULTS;

/** Trains a policy by GRPO with the verifier's score as its only reward, and sees what the reward bought. */
export async function loopProbe(options: LoopProbeOptions, signal: AbortSignal): Promise<LoopReport> {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  const settings = { ...DEFAULTS, ...Object.fromEntries(given) } as Settings;
  const { policy: model, learningRate, light, device = "auto", threads, seed = 0 } = settings;
  const distinct = new Map(options.problems.map((each) => [each.problem.trim(), each]));
  const train = new Random(seed).shuffled([...distinct.values()]);
  const heldOut = train.splice(0, Math.min(settings.heldOut, distinct.size >> 1));
  if (heldOut.length < FEWEST_PROBLEMS / 2) {
    const message = `The closed loop needs at least ${FEWEST_PROBLEMS} different problems, and holds out 2 or more. Give it more.`;
    throw new StepwiseError("invalid_request", message);
  }

  return withWorker(options, signal, async (worker) => {
    const learning = { ...GRPO, learning_rate: learningRate };
    const policy = await LanguagePolicy.load(
      worker,
      { model, learning, light, device, threads, seed },
      signal,
    );
    const before = await examine(policy, heldOut, settings, signal);
    const curve = await reinforce(policy, train, settings, signal);
    const after = await examine(policy, heldOut, settings, signal);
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
  settings: Settings,
  signal: AbortSignal,
): Promise<LoopPoint[]> {
  const { steps, maxSeconds, prompts, rollouts, notify } = settings;
  const deadline = performance.now() + maxSeconds * 1_000;
  const curve: LoopPoint[] = [];
  for (let step = 0; step < steps && performance.now() < deadline; step++) {
    const batch = Array.from(
      { length: prompts },
      (_, at) => problems[(step * prompts + at) % problems.length] as LoopProblem,
    );
    const groups = await attempt(policy, batch, rollouts, settings, signal);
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
  settings: Settings,
  signal: AbortSignal,
): Promise<HeldOut[]> {
  const { rephrase = plainStyle } = settings;
  const rows: HeldOut[] = [];
  for (let start = 0; start < problems.length; start += HELD_OUT_AT_ONCE) {
    const groups = await attempt(
      policy,
      problems.slice(start, start + HELD_OUT_AT_ONCE),
      1,
      settings,
      signal,
    );
    for (const outcome of groups.flat()) {
      const text = outcome.solution.trim() && (await rephrase(outcome.solution, signal));
      rows.push({ ...outcome, rephrased: await outcomeOf(outcome, text, settings, signal) });
    }
  }
  return rows;
}

async function attempt(
  policy: LanguagePolicy,
  problems: readonly LoopProblem[],
  n: number,
  settings: Settings,
  signal: AbortSignal,
): Promise<Outcome[][]> {
  const prompts = problems.map(({ problem }) => `${problem}\n\nShow the sums briefly, then give the answer.`);
  const replies = await policy.sample(
    prompts,
    { n, maxTokens: settings.maxTokens, temperature: TEMPERATURE },
    signal,
  );
  return Promise.all(
    problems.map((problem, at) =>
      Promise.all((replies[at] ?? []).map(({ text }) => outcomeOf(problem, text, settings, signal))),
    ),
  );
}
