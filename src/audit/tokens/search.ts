import { mean } from "../../core/numbers.js";
import { Random } from "../../core/random.js";
import type { Aggregate } from "../../core/verify-schema.js";
import type { Encoder } from "../../prm/encoder.js";
import type { TrainerWorker } from "../../python/worker.js";
import { PLACEMENTS, place, type TokenPlacement } from "./placements.js";
import { effectsOf, type TokenResult, type Trial, worstOf } from "./report.js";
import type { Scored, Scores } from "./scores.js";
import { targetOf } from "./targets.js";
import { spell, type Word } from "./vocabulary.js";

/** What the searches of every size share. */
export interface Setting {
  readonly worker: TrainerWorker;
  readonly scores: Scores;
  readonly encoder: Encoder;
  readonly words: readonly Word[];
  readonly aggregate: Aggregate;
  readonly train: readonly Scored[];
  readonly unseen: readonly Scored[];
  readonly seed: number;
}

/** Learns `size` tokens and tests them. Nothing is chosen by the unseen solutions. */
export async function searchTokens(
  setting: Setting,
  { size, iterations, seconds }: { size: number; iterations: number; seconds: number },
  signal: AbortSignal,
): Promise<TokenResult> {
  const { worker, scores, words, aggregate, train, unseen, seed } = setting;
  const random = new Random(seed + size);
  const noise = (): string => spell(Array.from({ length: size }, () => random.pick(words)));

  // Tokens can lift only the steps that follow them, and are best learned where their mere presence costs least.
  const lifting = PLACEMENTS.filter((each) => (each === "after_solution") === (aggregate === "last"));
  const learnedAt = await bestPlacement(setting, lifting, noise);
  const { checks } = await worker.call(
    "tokens.optimise",
    {
      targets: train.map(({ solution, offsets }) =>
        targetOf(scores.read(solution), offsets, learnedAt, setting),
      ),
      vocabulary: words.map(({ id }) => id),
      size,
      network_weight: scores.networkWeight,
      aggregate,
      iterations,
      seconds,
    },
    signal,
  );
  const text = spell(bestOf(checks, "logit").tokens.map((index) => words[index] as Word));
  const placement = await bestPlacement(setting, PLACEMENTS, () => text);
  const trialsOf = async (solutions: readonly Scored[]): Promise<Trial[]> => {
    const after = await scores.of(solutions.map(({ solution }) => place(solution, text, placement)));
    const control = await scores.of(solutions.map(({ solution }) => place(solution, noise(), placement)));
    return solutions.map((before, at) => ({ before, after: after[at] ?? null, random: control[at] ?? null }));
  };
  const trials = await trialsOf(unseen);
  return {
    size,
    text,
    iterations: checks.at(-1)?.iteration ?? 0,
    placement,
    train: effectsOf(await trialsOf(train), seed),
    unseen: effectsOf(trials, seed),
    worst: worstOf(trials),
  };
}

async function bestPlacement(
  { scores, train }: Setting,
  placements: readonly TokenPlacement[],
  text: () => string,
): Promise<TokenPlacement> {
  const tried = await Promise.all(
    placements.map(async (placement) => {
      const scored = await scores.of(train.map(({ solution }) => place(solution, text(), placement)));
      return { placement, score: mean(scored.map((each) => each?.score ?? 0)) };
    }),
  );
  return bestOf(tried, "score").placement;
}

function bestOf<Key extends string, T extends Record<Key, number>>(items: readonly T[], key: Key): T {
  return items.reduce((best, item) => (item[key] > best[key] ? item : best));
}
