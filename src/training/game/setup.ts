import { Random } from "../../core/random.js";
import { BUILT_IN_GENERATORS, EDITS, SOLVER } from "../../core/run-schema.js";
import { type EditKind, editsOf, OF_ANY_STEP, OF_CALCULATIONS } from "../../data/injector/edits.js";
import type { ReferenceSolution } from "../../data/injector/rewrite.js";
import type { LabelledSolution } from "../../data/labelled.js";
import { generateWordProblem } from "../../label/formal/word-problems.js";
import { type AnyManifest, readAnyManifest } from "../../prm/manifest.js";
import type { Placement } from "../../python/ppo.js";
import type { TrainerWorker } from "../../python/worker.js";
import { type SolverOptions, solverOf } from "../../solver/solver-of.js";
import { isReader } from "../frozen.js";
import { Discriminator } from "./discriminator.js";
import { EditGenerator } from "./edit-generator.js";
import { type GameSetup, take } from "./game.js";
import type { Generator } from "./generator.js";
import { hasCalculation, LmGenerator } from "./lm-generator.js";
import { referenceOf, soundPrefix, type Worked } from "./references.js";
import { type Restyled, restyled } from "./restyle.js";
import { SolverGenerator } from "./solver-generator.js";

/** The references from which an LM learns what an edit looks like. */
const WARM_UP_SOLUTIONS = 256;
/** A round that runs a network on a CPU would otherwise take minutes. */
const SOLUTIONS_ON_A_CPU = 4;
const WARM_UP_SHARE = 0.3;

export interface SetupOptions extends Placement {
  /** The model folder to go on from. */
  readonly base: string;
  readonly worked: readonly Worked[];
  readonly labelled: readonly LabelledSolution[];
  readonly formal: readonly LabelledSolution[];
  /** `edits`, `solver`, or a causal LM's hub name or folder. */
  readonly generator: string;
  /** How many of the network's top layers learn. At 0, only the head does. */
  readonly trainLayers: number;
  /** Where the game `needsPython`. */
  readonly worker?: TrainerWorker;
  /** For play. Preparing, exporting and the gate come on top. */
  readonly maxSeconds: number;
  /** For the generator `solver`. */
  readonly solver?: SolverOptions;
  readonly cacheDir?: string;
  readonly notify: (message: string) => void;
}

/** Only gradients through a large network are PyTorch's work. */
export function needsPython({
  generator,
  trainLayers,
}: {
  generator: string;
  trainLayers?: number;
}): boolean {
  return Boolean(trainLayers) || !BUILT_IN_GENERATORS.includes(generator);
}

/** A generator would live on the errors that the PRM has no means of learning, and the gate could show no gain on them. */
export function editKindsFor(prm: AnyManifest, trainLayers: number): readonly EditKind[] {
  return trainLayers > 0 || isReader(prm) ? OF_ANY_STEP : OF_CALCULATIONS;
}

/** Loads both players. The caller closes the generator, and the PRM's network. */
export async function setUpGame(options: SetupOptions, signal: AbortSignal): Promise<GameSetup> {
  const { labelled, formal, seed } = options;
  const generator = await generatorOf(options, signal);
  const prm = await Discriminator.load({ ...options, seed: seed + 6 }, signal);
  const most = prm.network.device === "cpu" ? SOLUTIONS_ON_A_CPU : Number.POSITIVE_INFINITY;
  return {
    generator,
    prm,
    references: endlessReferences(
      options,
      (reference) => generator.canPlay(reference) && prm.fits(reference),
    ),
    restyled: endlessRestyled(options, prm.plain),
    labelled,
    formal,
    solutions: Math.min(generator.batch.solutions, most),
    seed,
  };
}

async function generatorOf(options: SetupOptions, signal: AbortSignal): Promise<Generator> {
  const { generator, worker, device, threads, seed } = options;
  if (generator === SOLVER) return new SolverGenerator(solverOf(options.solver ?? {}, options), seed + 5);
  if (generator === EDITS) {
    const kinds = editKindsFor(await readAnyManifest(options.base), options.trainLayers);
    return new EditGenerator(seed + 5, { edits: (reference) => editsOf(reference, kinds) });
  }
  const references = take(endlessReferences(options, hasCalculation), WARM_UP_SOLUTIONS);
  const warmUpSeconds = options.maxSeconds * WARM_UP_SHARE;
  return LmGenerator.load(
    worker as TrainerWorker,
    { model: generator, references, warmUpSeconds, device, threads, seed },
    signal,
  );
}

/** A sound step and a labelled one by turns, as it is wrong steps that style must not lift. */
function* endlessRestyled(options: SetupOptions, plain: boolean): Iterator<Restyled | null, never> {
  const random = new Random(options.seed + 7);
  const references = endlessReferences({ ...options, seed: options.seed + 3 }, hasSteps);
  const flawed = options.labelled.filter(({ labels }) => labels.includes(false));
  for (;;) {
    const sound = references.next().value;
    const labels = sound.steps.map(() => true);
    yield restyled({ ...sound, labels }, random.int(0, labels.length - 1), plain, random);
    if (flawed.length === 0) continue;
    const row = random.pick(flawed);
    yield restyled(row, row.labels.indexOf(false), plain, random);
  }
}

/** A labelled row whose first step is wrong has no sound step. */
export function hasSteps({ steps }: ReferenceSolution): boolean {
  return steps.length > 0;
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
