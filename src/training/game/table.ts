import { Random } from "../../core/random.js";
import { EDITS } from "../../core/run-schema.js";
import type { LabelledSolution } from "../../data/labelled.js";
import { editsOf } from "../../data/synthesis/edits.js";
import { generateWordProblem } from "../../label/formal/word-problems.js";
import type { Learning, Placement } from "../../python/ppo.js";
import type { TrainerWorker } from "../../python/worker.js";
import { Critic } from "./critic.js";
import { EditGenerator } from "./edit-generator.js";
import { type Table, take } from "./game.js";
import type { Gold } from "./generator.js";
import { goldOf, soundPrefix, type Worked } from "./gold.js";
import { LmGenerator } from "./lm-generator.js";

/** The golds from which the network's typical score is read, and an LM learns what an edit looks like. */
const SAMPLE = { network: 24, warmUp: 256 };
/** A round that trains a network on a CPU would otherwise take minutes. */
const SOLUTIONS_ON_A_CPU = 4;
const WARM_UP_SHARE = 0.3;

export interface TableOptions extends Placement {
  /** The model folder to go on from. */
  readonly base: string;
  readonly worked: readonly Worked[];
  readonly labelled: readonly LabelledSolution[];
  readonly formal: readonly LabelledSolution[];
  /** `edits`, or a causal LM's hub name or folder. */
  readonly generator: string;
  readonly trainLayers: number;
  readonly maxSeconds: number;
  /** Departures from the usual way of learning, for ablations. */
  readonly recipe?: {
    generator?: Partial<Learning>;
    prm?: Partial<Learning>;
    consistency?: boolean;
  };
}

/** Loads both players into the worker. `device` must not be `auto`. */
export async function setTable(
  worker: TrainerWorker,
  options: TableOptions,
  signal: AbortSignal,
): Promise<Table> {
  const { base, trainLayers, device, threads, seed, recipe = {} } = options;
  const placement = { device, threads, seed };
  const sampled = (count: number): Gold[] => take(endlessGolds(options, hasEdit), count);
  const critic = await Critic.load(
    worker,
    { base, trainLayers, ...placement, sample: sampled(SAMPLE.network), learning: recipe.prm },
    signal,
  );
  const generator =
    options.generator === EDITS
      ? await EditGenerator.load(worker, { seed, learning: recipe.generator }, signal)
      : await LmGenerator.load(
          worker,
          {
            model: options.generator,
            golds: sampled(SAMPLE.warmUp),
            warmUpSeconds: options.maxSeconds * WARM_UP_SHARE,
            learning: recipe.generator,
            ...placement,
          },
          signal,
        );
  const slow = trainLayers > 0 && device === "cpu";
  return {
    generator,
    critic,
    golds: endlessGolds(options, (gold) => hasEdit(gold) && critic.fits(gold)),
    audited:
      recipe.consistency === false ? undefined : endlessGolds({ ...options, seed: seed + 3 }, hasSteps),
    labelled: options.labelled,
    formal: options.formal,
    solutions: Math.min(generator.batch.solutions, slow ? SOLUTIONS_ON_A_CPU : Number.POSITIVE_INFINITY),
    seed,
  };
}

/** A labelled row whose first step is wrong has no sound step. */
export function hasSteps({ steps }: Gold): boolean {
  return steps.length > 0;
}

function hasEdit(gold: Gold): boolean {
  return editsOf(gold).length > 0;
}

/** Pass after pass over the solutions that are `wanted`. Where none is, generated problems stand in. */
export function* endlessGolds(
  { worked, labelled, seed }: Pick<TableOptions, "worked" | "labelled" | "seed">,
  wanted: (gold: Gold) => boolean,
): Iterator<Gold, never> {
  const random = new Random(seed);
  let sources = [
    ...worked.map((each) => () => goldOf(each, random)),
    ...labelled.map((each) => () => soundPrefix(each)),
  ];
  while (sources.length > 0) {
    const useful: typeof sources = [];
    for (const source of random.shuffled(sources)) {
      const gold = source();
      if (!wanted(gold)) continue;
      useful.push(source);
      yield gold;
    }
    sources = useful;
  }
  for (;;) yield goldOf(generateWordProblem(random), random);
}
