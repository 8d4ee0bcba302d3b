import { join } from "node:path";
import { logit } from "../../core/numbers.js";
import { Random } from "../../core/random.js";
import type { Round } from "../../core/round-schema.js";
import type { ReferenceSolution } from "../../data/injector/rewrite.js";
import type { LabelledSolution } from "../../data/labelled.js";
import { Encoder } from "../../prm/encoder.js";
import type { EvidenceHead } from "../../prm/evidence-head.js";
import { hasNetwork, readAnyManifest } from "../../prm/manifest.js";
import type { RecipeSettings } from "../../prm/recipe.js";
import type { Placement, PpoSettings } from "../../python/ppo.js";
import type { TrainerWorker } from "../../python/worker.js";
import { type FrozenOptions, isReader, openFrozen, readingDevice } from "../frozen.js";
import { type Example, examplesOf } from "./example.js";
import { OptimisticAdam } from "./learning/optimistic-adam.js";
import { Probe } from "./learning/probe.js";
import { Suspicion } from "./learning/suspicion.js";
import { type Step, TrainableHead } from "./learning/trainable-head.js";
import { consistencyLoss, drawVerdicts, verdictLoss } from "./learning/verdicts.js";
import { frozenNetwork, type Network } from "./network.js";
import { priorOffset } from "./offset.js";
import { trainedNetwork } from "./trained-network.js";

const LEARNING: PpoSettings = {
  learning_rate: 0.003,
  optimism: 1,
  kl_weight: 0.05,
  entropy_weight: 0.02,
  epochs: 4,
};
/** Attention is dense, and a longer text would take more time and memory than a run was estimated to need. */
const LONGEST_PLAYED = 2_048;
/** What a PRM that has no head starts from. */
const NETWORK_ALONE: EvidenceHead = { bias: 0, network: 1, weights: {} };

/** A rise is a way to hack a reader, and a fall only a false alarm. A probe held level both ways let more errors rise. */
const CONSISTENCY = { probe: { rise: 4, fall: 0.5 }, suspicion: { rise: 0.5, fall: 0.5 } };
/** The steps on which a source's share of errors is measured. */
const PRIOR_STEPS = 500;

export interface TrainingExample extends Example {
  /** Taken off its logit, so that the share of errors in training does not become the PRM's prior. */
  readonly offset: number;
  readonly generated: boolean;
}

export interface DiscriminatorOptions extends Placement, FrozenOptions {
  readonly base: string;
  /** Above 0, it needs a `worker`. */
  readonly trainLayers: number;
  readonly worker?: TrainerWorker;
  readonly learning?: Partial<PpoSettings>;
}

/** The PRM that plays, as it stands before the game. */
export interface Player extends Pick<RecipeSettings, "plain" | "threshold"> {
  readonly head: EvidenceHead;
  readonly network: Network;
  /** Whether a text is short enough to play on. */
  readonly fits?: (text: ReferenceSolution) => boolean;
}

/** The PRM as a player. A step's logit is the sum of its network's part and its head's. */
export class Discriminator {
  readonly network: Network;
  readonly plain: boolean;
  readonly fits: (text: ReferenceSolution) => boolean;
  readonly #start: Player;
  readonly #learning: PpoSettings;
  readonly #reference: TrainableHead;
  readonly #random: Random;
  /** A probe is scaled by the first batch, so the head that learns is made then. */
  #learner?: { readonly head: TrainableHead; readonly optimizer: OptimisticAdam };

  static async load(options: DiscriminatorOptions, signal: AbortSignal): Promise<Discriminator> {
    const { base, trainLayers, worker, seed } = options;
    const manifest = await readAnyManifest(base);
    const [head, learning] = [manifest.evidence ?? NETWORK_ALONE, { ...LEARNING, ...options.learning }];
    if (!hasNetwork(manifest))
      return new Discriminator(
        { ...manifest, head, network: frozenNetwork(undefined, head, false) },
        seed,
        learning,
      );

    const encoder = await Encoder.load(join(base, "tokenizer.json"), manifest.template);
    const fits = ({ problem, steps }: ReferenceSolution): boolean =>
      encoder.problem(problem).length + encoder.steps(steps).flat().length <=
      Math.min(LONGEST_PLAYED, manifest.context_length);
    const network =
      trainLayers > 0 && worker
        ? await trainedNetwork(worker, { ...options, head, encoder, learning }, signal)
        : {
            ...frozenNetwork(await openFrozen(base, options, signal), head, isReader(manifest)),
            device: await readingDevice(options.device),
          };
    return new Discriminator({ ...manifest, head, network, fits }, seed, learning);
  }

  constructor(start: Player, seed: number, learning?: Partial<PpoSettings>) {
    this.network = start.network;
    this.plain = start.plain ?? false;
    this.fits = start.fits ?? (() => true);
    this.#start = start;
    this.#learning = { ...LEARNING, ...learning };
    this.#reference = this.#newHead([]);
    this.#random = new Random(seed);
  }

  examplesOf(solution: LabelledSolution): Example[] {
    return examplesOf(solution, this.plain).filter(this.fits);
  }

  async logits(examples: readonly Example[], signal: AbortSignal): Promise<number[]> {
    const fromNetwork = await this.network.logits(examples, signal);
    return logitsOf(
      await this.#withHidden(examples, signal),
      fromNetwork,
      this.#learner?.head ?? this.#reference,
    );
  }

  /** Whether the verifier would find nothing wrong with each step. */
  async passes(examples: readonly Example[], signal: AbortSignal): Promise<boolean[]> {
    const logits = await this.logits(examples, signal);
    return logits.map((each, at) => each >= logit(this.#start.threshold) && !examples[at]?.evidence.refuted);
  }

  /** Readies one source's examples for training, batch by batch. Its offset is measured on the first that it gives. */
  source(
    generated: boolean,
  ): (examples: readonly Example[], signal: AbortSignal) => Promise<TrainingExample[]> {
    const seen = { logits: [] as number[], correct: [] as boolean[] };
    let offset = 0;
    return async (examples, signal) => {
      if (seen.logits.length < PRIOR_STEPS) {
        seen.logits.push(...(await this.logits(examples, signal)));
        seen.correct.push(...examples.map(({ correct }) => correct));
        offset = priorOffset(seen.logits, seen.correct);
      }
      return examples.map((example) => ({ ...example, offset, generated }));
    };
  }

  /** One turn. In `restyled`, each step is followed by itself in another style. */
  async learn(
    examples: readonly TrainingExample[],
    restyled: readonly Example[],
    signal: AbortSignal,
  ): Promise<Round["prm"]> {
    let report = { kl: 0, entropy: 0, clip_fraction: 0, cross_entropy: 0 };
    if (examples.length === 0) return report;
    const network = this.network;
    const batch = await this.#withHidden(examples, signal);
    const { head, optimizer } = this.#learnerFor(batch);
    // A probe can make up for all that style moves. Suspicion cannot, so it is held to consistency by itself, and the
    // evidence is not: much of what tells real errors apart is style too.
    const strength = CONSISTENCY[network.hidden ? "probe" : "suspicion"];
    const pairs: Step[] = network.hidden
      ? await this.#withHidden(restyled, signal)
      : restyled.map(({ evidence }) => ({ evidence: { calculations: evidence.calculations } }));
    const read = network.learn || network.hidden ? [...batch, ...restyled] : batch;

    let fromNetwork = await network.logits(read, signal);
    const verdicts = drawVerdicts(
      logitsOf(batch, fromNetwork, head),
      logitsOf(batch, await network.reference(batch, signal), this.#reference),
      batch.map(({ correct }) => correct),
      this.#random,
    );
    for (let epoch = 0; epoch < this.#learning.epochs; epoch++) {
      if (epoch > 0 && network.learn) fromNetwork = await network.logits(read, signal);
      const played = verdictLoss(logitsOf(batch, fromNetwork, head), verdicts, this.#learning);
      const styled = consistencyLoss(logitsOf(pairs, fromNetwork.slice(batch.length), head), strength);
      const slopes = [...played.slope_B, ...styled.slope_B];
      for (const [at, step] of [...batch, ...pairs].entries()) head.backward(step, slopes[at] as number);
      optimizer.step();
      await network.learn?.(read, slopes, signal);
      report = played.report;
    }
    return report;
  }

  head(): EvidenceHead {
    return this.#learner?.head.stored() ?? this.#start.head;
  }

  #learnerFor(batch: readonly Step[]): { head: TrainableHead; optimizer: OptimisticAdam } {
    if (this.#learner) return this.#learner;
    const head = this.#newHead(batch.flatMap(({ hidden }) => (hidden ? [hidden] : [])));
    this.#learner = { head, optimizer: new OptimisticAdam(head.parameters, this.#learning) };
    return this.#learner;
  }

  #newHead(sample: readonly Float32Array[]): TrainableHead {
    const { head } = this.#start;
    return new TrainableHead(head, this.network.hidden ? new Probe(head, sample) : new Suspicion(head));
  }

  async #withHidden<E extends Example>(examples: readonly E[], signal: AbortSignal): Promise<(E & Step)[]> {
    const hidden = await this.network.hidden?.(examples, signal);
    return examples.map((example, at) => ({ ...example, hidden: hidden?.[at] }));
  }
}

function logitsOf(
  steps: readonly (Step & { readonly offset?: number })[],
  fromNetwork: readonly number[],
  head: TrainableHead,
): number[] {
  return steps.map((step, at) => (fromNetwork[at] ?? 0) + head.logit(step) - (step.offset ?? 0));
}
