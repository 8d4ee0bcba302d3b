import { sigmoid, sum } from "../../src/core/numbers.js";
import type { PythonPeer } from "../peers/python-peer.js";
import type { Encoded, Network } from "./network.js";
import { runningTotal, type Wave } from "./workloads.js";

export type Transformers = PythonPeer<{ prefixes: Encoded[] }, number[][]>;

export interface Tally {
  seconds: number;
  /** Those that went through the network, padding aside. */
  tokens: number;
  /** Of every step of every path. */
  readonly scores: number[];
}

/** Scores each slice here and in transformers by turns, so that a change in the machine's load falls on both. */
export async function race(
  network: Network,
  transformers: Transformers,
  slices: readonly (readonly Wave[])[],
): Promise<{ ours: Tally; peer: Tally }> {
  const scorer = await network.start();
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

  try {
    for (const warmUp of [runOurs, runPeer]) await warmUp([runningTotal(0, 20)], emptyTally());
    const [ours, peer] = [emptyTally(), emptyTally()];
    for (const slice of slices) {
      for (const wave of slice) await runOurs(wave, ours);
      for (const wave of slice) await runPeer(wave, peer);
    }
    return { ours, peer };
  } finally {
    await scorer.close();
  }
}

function emptyTally(): Tally {
  return { seconds: 0, tokens: 0, scores: [] };
}

async function timed<T>(tally: Tally, run: () => Promise<T>): Promise<T> {
  const started = performance.now();
  const result = await run();
  tally.seconds += (performance.now() - started) / 1000;
  return result;
}
