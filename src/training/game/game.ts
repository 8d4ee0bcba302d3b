import { mean } from "../../core/numbers.js";
import { Random } from "../../core/random.js";
import type { Round } from "../../core/round-schema.js";
import type { LabelledSolution } from "../../eval/data/labelled.js";
import { holdBouts, rewardOf } from "./bout.js";
import type { Critic } from "./critic.js";
import { type Example, examplesOf } from "./example.js";
import type { Generator, Gold } from "./generator.js";
import { priorOffset } from "./offset.js";

/** Bouts kept for replay. Past this, each new one takes the place of one at random. */
const REMEMBERED = 4_000;
/** For each solution that the generator edits, this many are drawn from each set of labelled ones. */
const LABELLED_SHARE = 0.25;
/** The labelled solutions on which a set's prior is measured, in rounds' worth. */
const PRIOR_ROUNDS = 8;

export interface Table {
  readonly generator: Generator;
  readonly critic: Critic;
  /** Endless, and each has an edit. */
  readonly golds: Iterator<Gold, never>;
  /** The PRM learns from these beside the game: real solutions, and generated ones that Z3 labelled. */
  readonly labelled: readonly LabelledSolution[];
  readonly formal: readonly LabelledSolution[];
  /** How many solutions a round takes. */
  readonly solutions: number;
  readonly seed: number;
}

/** The players take turns for as long as the caller asks for rounds. */
export async function* rounds(table: Table, signal: AbortSignal): AsyncGenerator<Round, never> {
  const { generator, critic, golds, solutions } = table;
  const started = performance.now();
  const random = new Random(table.seed);
  const offsetOf = async (examples: readonly Example[]): Promise<number> =>
    priorOffset(
      await critic.logits(examples, signal),
      examples.map(({ correct }) => correct),
    );

  const lessons: { draw: () => Example[]; offset: number; generated: boolean }[] = [];
  for (const [index, set] of [table.labelled, table.formal].entries()) {
    const draw = drawing(
      set,
      Math.ceil(solutions * LABELLED_SHARE),
      critic,
      new Random(table.seed + 1 + index),
    );
    lessons.push({
      draw,
      generated: set === table.formal,
      offset: await offsetOf(Array.from({ length: PRIOR_ROUNDS }, draw).flat()),
    });
  }
  const past: (readonly Example[])[] = [];
  let gameOffset: number | undefined;

  for (let round = 0; ; round++) {
    // The generator's turn, against a PRM that stands still.
    const batch = Array.from({ length: solutions }, () => golds.next().value);
    const bouts = await holdBouts(await generator.propose(batch, signal), critic, random, signal);
    const generatorReport = await generator.learn(
      bouts.map(({ outcomes }) => outcomes.map(rewardOf)),
      signal,
    );

    // The PRM's turn. Past bouts keep it from forgetting the errors that the generator has given up.
    const fresh = bouts.flatMap(({ examples }) => examples);
    const replayed = past.length > 0 ? bouts.flatMap(() => random.pick(past)) : [];
    if (fresh.length > 0) gameOffset ??= await offsetOf(fresh);
    const examples = [
      ...[...fresh, ...replayed].map((example) => ({ ...example, offset: gameOffset ?? 0, generated: true })),
      ...lessons.flatMap(({ draw, offset, generated }) =>
        draw().map((example) => ({ ...example, offset, generated })),
      ),
    ];
    const idle = { kl: 0, entropy: 0, clip_fraction: 0, cross_entropy: 0 };
    const prmReport = examples.length > 0 ? await critic.learn(examples, signal) : idle;
    for (const bout of bouts)
      past[past.length < REMEMBERED ? past.length : random.int(0, REMEMBERED - 1)] = bout.examples;

    const outcomes = bouts.flatMap((bout) => bout.outcomes);
    yield {
      round,
      seconds: (performance.now() - started) / 1000,
      fooled: share(outcomes.map(({ fooled }) => fooled)),
      wrong: share(outcomes.map(({ ruling }) => ruling === "wrong")),
      abstained: share(outcomes.map(({ ruling }) => ruling === "unsure")),
      sound_passed: share(bouts.flatMap(({ soundPassed }) => soundPassed)),
      generator: generatorReport,
      prm: prmReport,
    };
  }
}

function drawing(
  set: readonly LabelledSolution[],
  count: number,
  critic: Critic,
  random: Random,
): () => Example[] {
  const inspected = new Map<LabelledSolution, Example[]>();
  return () =>
    Array.from({ length: Math.min(count, set.length) }, () => {
      const solution = random.pick(set);
      const examples =
        inspected.get(solution) ?? examplesOf(solution).filter((example) => critic.fits(example));
      if (inspected.size < REMEMBERED) inspected.set(solution, examples);
      return examples;
    }).flat();
}

function share(flags: readonly boolean[]): number {
  return flags.length > 0 ? mean(flags.map(Number)) : 0;
}
