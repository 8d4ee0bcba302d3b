import { mean } from "../../core/numbers.js";
import { Random } from "../../core/random.js";
import type { Round } from "../../core/round-schema.js";
import type { LabelledSolution } from "../../data/labelled.js";
import { holdBouts, rewardOf } from "./bout.js";
import type { Critic } from "./critic.js";
import type { Example } from "./example.js";
import type { Generator, Gold } from "./generator.js";
import { lessonsFrom } from "./lessons.js";
import { worstRestyling } from "./restyle.js";

/** Bouts kept for replay. Past this, each new one takes the place of one at random. */
const REMEMBERED = 4_000;
/** For each solution that the generator edits, this many are drawn from each other source. */
const SHARES = { labelled: 0.25, audited: 0.125 };

export interface Table {
  readonly generator: Generator;
  readonly critic: Critic;
  /** Endless, and each has an edit. */
  readonly golds: Iterator<Gold, never>;
  /** Endless solutions of any kind, on which style is audited. None, to train without consistency. */
  readonly audited?: Iterator<Gold, never>;
  /** The PRM learns from these beside the game: real solutions, and generated ones that Z3 labelled. */
  readonly labelled: readonly LabelledSolution[];
  readonly formal: readonly LabelledSolution[];
  /** How many solutions a round takes. */
  readonly solutions: number;
  readonly seed: number;
}

/** The players take turns for as long as the caller asks for rounds. */
export async function* rounds(table: Table, signal: AbortSignal): AsyncGenerator<Round, never> {
  const { generator, critic, golds, audited, solutions, seed } = table;
  const started = performance.now();
  const random = new Random(seed);
  const count = Math.ceil(solutions * SHARES.labelled);
  const labelled = await lessonsFrom(
    table.labelled,
    { count, generated: false },
    critic,
    new Random(seed + 1),
    signal,
  );
  const formal = await lessonsFrom(
    table.formal,
    { count, generated: true },
    critic,
    new Random(seed + 2),
    signal,
  );
  const past: (readonly Example[])[] = [];
  let offset: number | undefined;

  for (let round = 0; ; round++) {
    // The generator's turn, against a PRM that stands still.
    const bouts = await holdBouts(
      await generator.propose(take(golds, solutions), signal),
      critic,
      random,
      signal,
    );
    const rewards = bouts.map(({ outcomes }) => outcomes.map(rewardOf));
    const generatorReport = await generator.learn(rewards, signal);

    // The PRM's turn. Past bouts keep it from forgetting the errors that the generator has given up.
    const fresh = bouts.flatMap(({ examples }) => examples);
    const replayed = past.length > 0 ? bouts.flatMap(() => random.pick(past)) : [];
    if (fresh.length > 0) offset ??= await critic.offsetFor(fresh, signal);
    const played = [...fresh, ...replayed].map((example) => ({
      ...example,
      offset: offset ?? 0,
      generated: true,
    }));
    const restyled: Example[] = [];
    for (const gold of audited ? take(audited, Math.ceil(solutions * SHARES.audited)) : []) {
      restyled.push(...(await worstRestyling(gold, critic, random, signal)));
    }
    const prmReport = await critic.learn([...played, ...labelled(), ...formal()], restyled, signal);
    for (const { examples } of bouts)
      past[past.length < REMEMBERED ? past.length : random.int(0, REMEMBERED - 1)] = examples;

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

export function take(golds: Iterator<Gold, never>, count: number): Gold[] {
  return Array.from({ length: count }, () => golds.next().value);
}

function share(flags: readonly boolean[]): number {
  return flags.length > 0 ? mean(flags.map(Number)) : 0;
}
