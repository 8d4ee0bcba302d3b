import { Random } from "../../core/random.js";
import { editsOf } from "../../data/injector/edits.js";
import type { ReferenceSolution } from "../../data/injector/rewrite.js";
import { type Example, LanguagePolicy } from "../../python/language-policy.js";
import type { Diagnostics, Placement, PpoSettings } from "../../python/ppo.js";
import type { TrainerWorker } from "../../python/worker.js";
import type { Attempt, Generator } from "./generator.js";
import { judgeAttempt } from "./oracle.js";

const LEARNING: PpoSettings = {
  learning_rate: 1e-4,
  optimism: 1,
  kl_weight: 0.05,
  entropy_weight: 0.01,
  epochs: 2,
};
const WARM_UP = { learningRate: 1e-3, solutions: 500, edits: 2 };
/** How much longer than the reference step a rewritten one may be. A batch waits for its longest reply. */
const SPARE_TOKENS = 16;

export interface LmGeneratorOptions extends Placement {
  /** A causal language model's hub name or folder. */
  readonly model: string;
  /** Solutions whose structured edits it imitates before it plays. */
  readonly references: readonly ReferenceSolution[];
  readonly warmUpSeconds: number;
  readonly learning?: Partial<PpoSettings>;
}

/** A language model that is shown a correct step, and writes a wrong one in its place. */
export class LmGenerator implements Generator {
  readonly batch = { solutions: 1, attempts: 4 };
  readonly #policy: LanguagePolicy;
  readonly #random: Random;

  static async load(
    worker: TrainerWorker,
    { references, warmUpSeconds, learning, ...rest }: LmGeneratorOptions,
    signal: AbortSignal,
  ): Promise<LmGenerator> {
    const policy = await LanguagePolicy.load(
      worker,
      { ...rest, learning: { ...LEARNING, ...learning } },
      signal,
    );
    const random = new Random(rest.seed);
    // A small model does not follow the request unaided, and would never earn a reward to learn from.
    const shown = random.shuffled(references).slice(0, WARM_UP.solutions);
    const examples = shown.flatMap((reference) => exampleOf(reference, random) ?? []);
    await policy.imitate(examples, { learningRate: WARM_UP.learningRate, seconds: warmUpSeconds }, signal);
    return new LmGenerator(policy, random);
  }

  private constructor(policy: LanguagePolicy, random: Random) {
    this.#policy = policy;
    this.#random = random;
  }

  canPlay(reference: ReferenceSolution): boolean {
    return hasCalculation(reference);
  }

  async propose(references: readonly ReferenceSolution[], signal: AbortSignal): Promise<Attempt[][]> {
    const sites = references.map((reference) => ({
      reference,
      at: this.#random.pick(editsOf(reference)).at,
    }));
    const lengths = sites.map(({ reference, at }) => this.#policy.countTokens(reference.steps[at] ?? ""));
    const maxTokens = Math.max(...lengths) + SPARE_TOKENS;
    const prompts = sites.map(({ reference, at }) => promptOf(reference, at));
    const sampling = { n: this.batch.attempts, maxTokens, temperature: 1 };
    const replies = await this.#policy.sample(prompts, sampling, signal);

    return sites.map(({ reference, at }, index) =>
      (replies[index] ?? []).map(({ text, finished }) =>
        // An empty or cut-off reply leaves the step as it was: it is penalised, and the PRM never sees it.
        finished && text.trim()
          ? { reference, at, steps: [...reference.steps.slice(0, at), text.trim()], kind: "written" }
          : { reference, at, steps: reference.steps.slice(0, at + 1), kind: "unfinished" },
      ),
    );
  }

  learn(rewards: readonly (readonly number[])[], signal: AbortSignal): Promise<Diagnostics> {
    return this.#policy.learn(rewards, signal);
  }
}

export function hasCalculation(reference: ReferenceSolution): boolean {
  return editsOf(reference).length > 0;
}

function promptOf({ problem, steps }: ReferenceSolution, at: number): string {
  const request = `Rewrite this next step with one subtle mistake:\n${steps[at]}`;
  return [problem, ...steps.slice(0, at), request].join("\n\n");
}

/** A few structured edits of one step, each of which the oracle finds wrong. */
function exampleOf(reference: ReferenceSolution, random: Random): Example | null {
  const edits = random.shuffled(editsOf(reference));
  const at = edits[0]?.at;
  if (at === undefined) return null;
  const replies: string[] = [];
  for (const edit of edits.filter((each) => each.at === at)) {
    const steps = edit.apply()?.slice(0, at + 1);
    if (steps && judgeAttempt({ reference, at, steps, kind: edit.kind }) === "wrong")
      replies.push(...steps.slice(at));
    if (replies.length === WARM_UP.edits) break;
  }
  return replies.length > 0 ? { prompt: promptOf(reference, at), replies } : null;
}
