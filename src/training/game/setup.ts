import { Random } from "../../core/random.js";
import { EDITS } from "../../core/run-schema.js";
import { editsOf } from "../../data/injector/edits.js";
import type { ReferenceSolution } from "../../data/injector/rewrite.js";
import type { LabelledSolution } from "../../data/labelled.js";
import { generateWordProblem } from "../../label/formal/word-problems.js";
import type { Placement, PpoSettings } from "../../python/ppo.js";
import type { TrainerWorker } from "../../python/worker.js";
import { Discriminator } from "./discriminator.js";
import { EditGenerator } from "./edit-generator.js";
import { type GameSetup, take } from "./game.js";
import { LmGenerator } from "./lm-generator.js";
import { referenceOf, soundPrefix, type Worked } from "./references.js";

/** The references from which the network's typical score is read, and an LM learns what an edit looks like. */
const SAMPLE = { network: 24, warmUp: 256 };
/** A round that trains a network on a CPU would otherwise take minutes. */
const SOLUTIONS_ON_A_CPU = 4;
const WARM_UP_SHARE = 0.3;

export interface SetupOptions extends Placement {
  /** The model folder to go on from. */
  readonly base: string;
  readonly worked: readonly Worked[];
  readonly labelled: readonly LabelledSolution[];
  readonly formal: readonly LabelledSolution[];
  /** `edits`, or a causal LM's hub name or folder. */
  readonly generator: string;
  readonly trainLayers: number;
  /** For the updates. Preparing, exporting and the gate come on top. */
  readonly maxSeconds: number;
  /** Departures from the usual way of learning. */
  readonly ablation?: {
    generator?: Partial<PpoSettings>;
    prm?: Partial<PpoSettings>;
    consistency?: boolean;
  };
}

/** Loads both players into the worker. `device` must not be `auto`. */
export async function setUpGame(
  worker: TrainerWorker,
  options: SetupOptions,
  signal: AbortSignal,
): Promise<GameSetup> {
  const { base, trainLayers, device, threads, seed, ablation = {} } = options;
  const placement = { device, threads, seed };
  const sampled = (count: number): ReferenceSolution[] => take(endlessReferences(options, hasEdit), count);
  const prm = await Discriminator.load(
    worker,
    { base, trainLayers, ...placement, sample: sampled(SAMPLE.network), learning: ablation.prm },
    signal,
  );
  const generator =
    options.generator === EDITS
      ? await EditGenerator.load(worker, { seed, learning: ablation.generator }, signal)
      : await LmGenerator.load(
          worker,
          {
            model: options.generator,
            references: sampled(SAMPLE.warmUp),
            warmUpSeconds: options.maxSeconds * WARM_UP_SHARE,
            learning: ablation.generator,
            ...placement,
          },
          signal,
        );
  const slow = trainLayers > 0 && device === "cpu";
  return {
    generator,
    prm,
    references: endlessReferences(options, (reference) => hasEdit(reference) && prm.fits(reference)),
    audited:
      ablation.consistency === false
        ? undefined
        : endlessReferences({ ...options, seed: seed + 3 }, hasSteps),
    labelled: options.labelled,
    formal: options.formal,
    solutions: Math.min(generator.batch.solutions, slow ? SOLUTIONS_ON_A_CPU : Number.POSITIVE_INFINITY),
    seed,
  };
}

/** A labelled row whose first step is wrong has no sound step. */
export function hasSteps({ steps }: ReferenceSolution): boolean {
  return steps.length > 0;
}

function hasEdit(reference: ReferenceSolution): boolean {
  return editsOf(reference).length > 0;
}

/** Pass after pass over the solutions that are `wanted`. Where none is, generated problems stand in. */
export function* endlessReferences(
  { worked, labelled, seed }: Pick<SetupOptions, "worked" | "labelled" | "seed">,
  wanted: (reference: ReferenceSolution) => boolean,
): Iterator<ReferenceSolution, never> {
  const random = new Random(seed);
  let sources = [
    ...worked.map((each) => () => referenceOf(each, random)),
    ...labelled.map((each) => () => soundPrefix(each)),
  ];
  while (sources.length > 0) {
    const useful: typeof sources = [];
    for (const source of random.shuffled(sources)) {
      const reference = source();
      if (!wanted(reference)) continue;
      useful.push(source);
      yield reference;
    }
    sources = useful;
  }
  for (;;) yield referenceOf(generateWordProblem(random), random);
}
