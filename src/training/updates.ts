import type { Random } from "../core/random.js";
import type { Tree } from "../python/network-verbs.js";
import type { TrainerWorker } from "../python/worker.js";
import { tokenCount } from "./trees.js";

const TOKENS_PER_UPDATE = 3_000;
const WARM_UP_SHARE = 0.05;

export interface Schedule {
  readonly epochs: number;
  readonly maxTokens?: number;
  readonly maxSeconds: number;
  readonly learningRate: number;
}

export interface UpdateProgress {
  readonly updates: number;
  readonly tokens: number;
  readonly seconds: number;
  /** From 0 to 1, by the data or by the clock, whichever will end first. */
  readonly done: number;
  readonly loss: number;
}

/** Updates the worker's model until the epochs, the tokens or the time are spent, and reports after each update. */
export async function* runUpdates(
  worker: TrainerWorker,
  trees: readonly Tree[],
  { epochs, maxTokens = Number.POSITIVE_INFINITY, maxSeconds, learningRate }: Schedule,
  random: Random,
  signal: AbortSignal,
): AsyncGenerator<UpdateProgress> {
  const started = performance.now();
  const allTokens = Math.min(maxTokens, epochs * tokenCount(trees.flat()));
  let [updates, tokens, done] = [0, 0, 0];
  for (let epoch = 0; epoch < epochs; epoch++) {
    for (const batch of batches(random.shuffled(trees))) {
      const batchTokens = tokenCount(batch.flat());
      // Following `done` lets the rate reach zero as the run ends, however fast the machine is.
      const midway = done + batchTokens / allTokens / 2;
      const rate =
        learningRate * Math.max(0, Math.min(midway / WARM_UP_SHARE, (1 - midway) / (1 - WARM_UP_SHARE)));
      const { loss } = await worker.call("network.update", { trees: batch, learning_rate: rate }, signal);

      const seconds = (performance.now() - started) / 1000;
      updates += 1;
      tokens += batchTokens;
      done = Math.min(1, Math.max(tokens / allTokens, seconds / maxSeconds));
      yield { updates, tokens, seconds, done, loss };
      if (done === 1) return;
    }
  }
}

function* batches(trees: readonly Tree[]): Generator<Tree[]> {
  let batch: Tree[] = [];
  let tokens = 0;
  for (const tree of trees) {
    batch.push(tree);
    tokens += tokenCount(tree);
    if (tokens >= TOKENS_PER_UPDATE) {
      yield batch;
      [batch, tokens] = [[], 0];
    }
  }
  if (batch.length > 0) yield batch;
}
