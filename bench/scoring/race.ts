import { sigmoid, sum } from "../../src/core/numbers.js";
import type { Scorer } from "../../src/prm/scorer.js";
import type { Transformers } from "../peers/transformers-scorer.js";
import type { Network } from "./network.js";
import { runningTotal, type Wave } from "./workloads.js";

export interface Tally {
  /** Of each slice. */
  readonly seconds: number[];
  /** Those that went through the network, padding aside. */
  tokens: number;
  /** Of every step of every path. */
  readonly scores: number[];
}

/** Scores each slice here and in transformers by turns, so that a change in the machine's load falls on both. */
export async function race(
  network: Network,
  scorer: Scorer,
  transformers: Transformers,
  slices: readonly (readonly Wave[])[],
): Promise<{ ours: Tally; peer: Tally }> {
  const { signal } = new AbortController();

  const runOurs = async (wave: Wave, tally: Tally): Promise<void> => {
    const results = await timed(tally, () => Promise.all(wave.map((path) => scorer.score(path, signal))));
    tally.tokens += sum(results.map(({ usage }) => usage.prm_tokens));
    tally.scores.push(...results.flatMap(({ scores }) => scores));
  };
  // It is handed token ids, so unlike ours its time leaves out tokenising.
  const runPeer = async (wave: Wave, tally: Tally): Promise<void> => {
    const prefixes = wave.map(network.encode);
    const logits = await timed(tally, () => transformers.call({ prefixes }));
    tally.tokens += sum(prefixes.map(({ ids }) => ids.length));
    tally.scores.push(...logits.flat().map(sigmoid));
  };

  for (const warmUp of [runOurs, runPeer]) await warmUp([runningTotal(0, 20)], emptyTally());
  const [ours, peer] = [emptyTally(), emptyTally()];
  const sides = [
    { run: runOurs, tally: ours },
    { run: runPeer, tally: peer },
  ];
  for (const [index, slice] of slices.entries()) {
    for (const { run, tally } of index % 2 ? sides.toReversed() : sides) {
      tally.seconds.push(0);
      for (const wave of slice) await run(wave, tally);
    }
  }
  return { ours, peer };
}

function emptyTally(): Tally {
  return { seconds: [], tokens: 0, scores: [] };
}

async function timed<T>(tally: Tally, run: () => Promise<T>): Promise<T> {
  const started = performance.now();
  const result = await run();
  tally.seconds.push((tally.seconds.pop() ?? 0) + (performance.now() - started) / 1000);
  return result;
}
