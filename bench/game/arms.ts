import { Random } from "../../src/core/random.js";
import type { Edit } from "../../src/data/injector/edits.js";
import type { ReferenceSolution } from "../../src/data/injector/rewrite.js";
import type { LabelledSolution } from "../../src/data/labelled.js";
import type { EvidenceHead } from "../../src/prm/evidence-head.js";
import { Discriminator, type Player } from "../../src/training/game/discriminator.js";
import { EditGenerator, type EditGeneratorOptions } from "../../src/training/game/edit-generator.js";
import type { Example } from "../../src/training/game/example.js";
import { holdFalseAlarms } from "../../src/training/game/false-alarm-shift.js";
import { rounds } from "../../src/training/game/game.js";
import type { Material, Position } from "./material.js";

export const SEEDS = [0, 1, 2];
export const AT_RANDOM = { learning: { learning_rate: 0 } };
/** As in a run on a CPU. */
const SOLUTIONS = 4;

/** What every arm starts from. */
export interface Table extends Material {
  readonly start: Player;
  /** Real errors, for every batch. */
  readonly real: readonly LabelledSolution[];
  /** Sound solutions that no arm trains on. */
  readonly sound: readonly ReferenceSolution[];
}

/** How an arm departs from the game as a run plays it. */
export interface Arm extends Partial<EditGeneratorOptions> {
  /** Over the positions. Each visit makes four attempts. */
  readonly passes: number;
  readonly twins?: boolean;
  readonly formal?: readonly LabelledSolution[];
}

export const menuOf = (reference: ReferenceSolution): readonly Edit[] => (reference as Position).edits;

const inspected = new Map<string, Example[]>();

/** The arms meet the same texts again and again, and checking them takes longer than learning does. */
class Remembering extends Discriminator {
  override examplesOf(solution: LabelledSolution): Example[] {
    const key = JSON.stringify([solution.problem, solution.steps, solution.labels]);
    if (!inspected.has(key)) inspected.set(key, super.examplesOf(solution));
    return inspected.get(key) as Example[];
  }
}

export async function playArm(
  table: Table,
  arm: Arm,
  seed: number,
  signal: AbortSignal,
): Promise<EvidenceHead> {
  const prm = new Remembering(table.start, seed + 6);
  const levelled = await holdFalseAlarms(prm, table.sound, signal);
  const ofTwins = new Set(table.twins.map(({ problem }) => problem));
  const restyled = table.restyled.filter(([{ problem }]) => arm.twins || !ofTwins.has(problem));
  const setup = {
    generator: new EditGenerator(seed + 5, { edits: menuOf, ...arm }),
    prm,
    references: endless(table.played, new Random(seed + 3)),
    restyled: endless(restyled, new Random(seed + 4)),
    labelled: [...table.real, ...(arm.twins ? table.twins : [])],
    formal: arm.formal ?? [],
    solutions: SOLUTIONS,
    seed,
  };
  for await (const { round } of rounds(setup, signal))
    if ((round + 1) * SOLUTIONS >= arm.passes * table.played.length) break;
  return levelled();
}

function* endless<T>(items: readonly T[], random: Random): Iterator<T, never> {
  for (;;) yield* random.shuffled(items);
}
