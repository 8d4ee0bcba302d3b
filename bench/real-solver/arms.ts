import { mean } from "../../src/core/numbers.js";
import type { Verifier } from "../../src/core/verifier.js";
import { isCorrect } from "../../src/data/answer-form.js";
import type { ResultsFile } from "../../src/data/results-file.js";
import { fit } from "../../src/eval/calibrate/fit.js";
import type { Goal } from "../../src/eval/calibrate/goal.js";
import { type Sampled, tokensOf } from "../../src/eval/calibrate/samples.js";
import { scoreOnce } from "../../src/eval/calibrate/scores.js";
import { meanOf, type Outcome, type Settings, Trials } from "../../src/eval/calibrate/trials.js";
import { sizesUpTo } from "../../src/eval/pool/accuracy.js";
import { half } from "../half.js";
import {
  type Attempt,
  LIVE_PEERS,
  LIVE_STRATEGIES,
  POOL_PEERS,
  savedAttempts,
  type Way,
} from "./attempts.js";
import { charactersOf } from "./reading.js";
import { type Setup, takeWhile } from "./setup.js";

export const VOTE = "vote";
export const PLAIN_AUTO = "auto, no log probabilities";

/** What `auto` gives with one setting changed. With no trust, only log probabilities and the checks weigh a vote. */
const VARIANTS = [
  { trust: 0 },
  { trust: 0.75 },
  { trust: 1 },
  { certainty_weight: 8 },
  { select: "best" },
] as const;

/** A way to answer at one effort, on the pool's first problems. */
export interface Arm {
  readonly name: string;
  readonly k: number;
  readonly outcomes: readonly Outcome[];
}

/** `pace` is the PRM's seconds for a character. `reference` is the arm whose accuracy calibrated settings must match. */
export async function replayedArms(
  pool: readonly Sampled[],
  { prm, pace, reference }: { prm: Verifier; pace: number; reference?: Arm },
  { k, shuffles, signal }: Setup,
): Promise<Arm[]> {
  const { verifier } = await scoreOnce(pool, prm, {}, {}, signal);
  const options = {
    scores: { verifier, secondsOf: (read: Parameters<typeof charactersOf>[0]) => pace * charactersOf(read) },
    tokensPerWait: mean(pool.flatMap(({ samples }) => samples.map(tokensOf))),
    shuffles,
    seed: 0,
  };
  const trialsOf = (part: readonly Sampled[]): Trials => new Trials(part, options, signal);
  const uncertain = pool.map((each) => ({
    ...each,
    samples: each.samples.map(({ certainties, ...sample }) => sample),
  }));
  const [all, without] = [trialsOf(pool), trialsOf(uncertain)];
  const curve = async (
    name: string,
    trials: Trials,
    strategy: Settings["strategy"],
    least: number,
  ): Promise<Arm[]> => {
    const sizes = Array.from({ length: k }, (_, at) => at + 1).slice(Math.min(least, k) - 1);
    const runs = await trials.runEach(sizes.map((k) => ({ strategy, k })));
    return runs.map(({ settings, outcomes }) => ({ name, k: settings.k, outcomes }));
  };
  // A plain vote needs no PRM, though ours scores its winner.
  const votes = (await curve(VOTE, without, "majority", 1)).map((arm) => ({
    ...arm,
    outcomes: arm.outcomes.map((outcome) => ({ ...outcome, scoring: 0 })),
  }));
  const plain = await curve(PLAIN_AUTO, without, "auto", 2);

  // Each half is searched with the settings that were fitted on the other.
  const [even, odd] = [trialsOf(half(pool, "tune")), trialsOf(half(pool, "report"))];
  const calibrated = async (name: string, goalOn: (split: "tune" | "report") => Goal): Promise<Arm> => {
    const fits = [await fit(odd, k, goalOn("report")), await fit(even, k, goalOn("tune"))];
    const settings = fits.map(({ run }) => run.settings) as [Settings, Settings];
    console.log(`${prm.id}, ${name}: ${settings.map((each) => JSON.stringify(each)).join(" and ")}`);
    const runs = [await even.run(settings[0]), await odd.run(settings[1])];
    return { name, k, outcomes: pool.map((_, at) => runs[at % 2]?.outcomes[at >> 1] as Outcome) };
  };
  const variants = await all.runEach(VARIANTS.map((change) => ({ strategy: "auto", k, ...change })));
  const { outcomes } = reference ?? (plain.at(-1) as Arm);
  return [
    ...votes,
    ...plain,
    ...(await curve("auto", all, "auto", 2)),
    ...variants.map(({ outcomes }, at) => ({ name: `auto ${JSON.stringify(VARIANTS[at])}`, k, outcomes })),
    ...(await curve("best_of_k", all, "best_of_k", 2)),
    await calibrated("calibrated to save", (split) => ({
      accuracy: meanOf({ outcomes: half(outcomes, split) }, "right"),
    })),
    await calibrated("calibrated to gain", () => ({ tokens: Number.POSITIVE_INFINITY })),
  ];
}

/** Those that `peers` and `live` have saved. */
export function savedArms(
  pool: readonly Sampled[],
  { prm, pace, results }: { prm: Verifier; pace: number; results: ResultsFile },
  { k, shuffles, "live-k": liveK }: Setup,
): Record<"peers" | "live", Arm[]> {
  const armsOf = (ways: readonly Way[]): Arm[] =>
    ways.flatMap((way) => {
      const done = takeWhile(pool, ({ problem }) => savedAttempts(results, way, problem) !== undefined);
      const outcomes = done.map((each) =>
        outcomeOf(each, savedAttempts(results, way, each.problem) ?? [], pace),
      );
      return done.length > 0 ? { name: way[1], k: way[2], outcomes } : [];
    });
  const live = [...LIVE_STRATEGIES, ...LIVE_PEERS.map((algorithm) => `its-hub ${algorithm}`)];
  return {
    peers: armsOf(
      POOL_PEERS.flatMap((algorithm) =>
        sizesUpTo(k).map((size): Way => [prm.id, `its-hub ${algorithm}`, size, k, shuffles]),
      ),
    ),
    live: armsOf(live.map((name): Way => [prm.id, name, liveK])),
  };
}

export function outcomeOf(problem: Sampled, attempts: readonly Attempt[], pace: number): Outcome {
  return {
    right: mean(attempts.map(({ answer }) => Number(answer !== null && isCorrect(problem, answer)))),
    tokens: mean(attempts.map(({ tokens }) => tokens)),
    scoring: pace * mean(attempts.map(({ characters }) => characters)),
    wait: Number.NaN,
  };
}
