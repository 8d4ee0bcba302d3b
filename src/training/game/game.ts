import { setImmediate as nextTurn } from "node:timers/promises";
import { mean } from "../../core/numbers.js";
import { Random } from "../../core/random.js";
import type { Round } from "../../core/round-schema.js";
import type { ReferenceSolution } from "../../data/injector/rewrite.js";
import type { LabelledSolution } from "../../data/labelled.js";
import type { Discriminator } from "./discriminator.js";
import { playEpisodes, rewardOf } from "./episode.js";
import type { Example } from "./example.js";
import type { Generator } from "./generator.js";
import { labelledDraws } from "./labelled-draws.js";
import type { Restyled } from "./restyle.js";

/** Episodes kept for replay. Past this, each new one takes the place of one at random. */
const REMEMBERED = 4_000;
/** For each solution that the generator edits, this many are drawn from each other source. */
const SHARES = { labelled: 0.5, formal: 0.25, restyled: 0.5 };

export interface GameSetup {
  readonly generator: Generator;
  readonly prm: Discriminator;
  /** Endless, and the generator can play on each. */
  readonly references: Iterator<ReferenceSolution, never>;
  /** Endless steps in two styles, which the PRM learns to score alike. Null is a try that found none. */
  readonly restyled?: Iterator<Restyled | null, never>;
  /** The PRM learns from these beside the game: real solutions, and generated ones that Z3 labelled. */
  readonly labelled: readonly LabelledSolution[];
  readonly formal: readonly LabelledSolution[];
  /** How many solutions a round takes. */
  readonly solutions: number;
  readonly seed: number;
}

/** The players take turns for as long as the caller asks for rounds. */
export async function* rounds(
  setup: GameSetup,
  signal: AbortSignal,
  started = performance.now(),
): AsyncGenerator<Round, never> {
  const { generator, prm, references, restyled, solutions, seed } = setup;
  const random = new Random(seed);
  const share = (of: keyof typeof SHARES): number => Math.ceil(solutions * SHARES[of]);
  const sources = [
    {
      draw: labelledDraws(setup.labelled, share("labelled"), prm, new Random(seed + 1)),
      ready: prm.source(false),
    },
    {
      draw: labelledDraws(setup.formal, share("formal"), prm, new Random(seed + 2)),
      ready: prm.source(true),
    },
  ];
  const readyPlayed = prm.source(true);
  const past: (readonly Example[])[] = [];

  for (let round = 0; ; round++) {
    // A round may never wait for anything, and its process must still hear that it is to stop.
    await nextTurn(undefined, { signal });

    // The generator's turn, against a PRM that stands still.
    const attempts = await generator.propose(take(references, solutions), signal);
    const episodes = await playEpisodes(attempts, prm, signal);
    const rewards = episodes.map(({ outcomes }) => outcomes.map(rewardOf));
    const generatorReport = await generator.learn(rewards, signal);

    // The PRM's turn. Past episodes keep it from forgetting the errors that the generator has given up.
    const fresh = episodes.flatMap(({ examples }) => examples);
    const replayed = past.length > 0 ? episodes.flatMap(() => random.pick(past)) : [];
    const batch = await readyPlayed([...fresh, ...replayed], signal);
    for (const { draw, ready } of sources) batch.push(...(await ready(draw(), signal)));
    const pairs = (restyled ? take(restyled, share("restyled")) : [])
      .map((pair) => pair?.flatMap((solution) => prm.examplesOf(solution)) ?? [])
      .filter((pair) => pair.length === 2);
    const prmReport = await prm.learn(batch, pairs.flat(), signal);
    for (const { examples } of episodes)
      past[past.length < REMEMBERED ? past.length : random.int(0, REMEMBERED - 1)] = examples;

    const outcomes = episodes.flatMap((episode) => episode.outcomes);
    yield {
      round,
      seconds: (performance.now() - started) / 1000,
      fooled: shareOf(outcomes.map(({ fooled }) => fooled)),
      wrong: shareOf(outcomes.map(({ ruling }) => ruling === "wrong")),
      abstained: shareOf(outcomes.map(({ ruling }) => ruling === "unsure")),
      sound_passed: shareOf(episodes.flatMap(({ soundPassed }) => soundPassed)),
      generator: generatorReport,
      prm: prmReport,
    };
  }
}

export function take<T>(endless: Iterator<T, never>, count: number): T[] {
  return Array.from({ length: count }, () => endless.next().value);
}

function shareOf(flags: readonly boolean[]): number {
  return flags.length > 0 ? mean(flags.map(Number)) : 0;
}
