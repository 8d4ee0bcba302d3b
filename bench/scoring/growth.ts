import { sum } from "../../src/core/numbers.js";
import { residentBytes } from "../../src/core/resident-bytes.js";
import { recipeOf } from "../../src/prm/open.js";
import { StepVerifier } from "../../src/prm/step-verifier.js";
import type { Network } from "./network.js";
import { runningTotal } from "./workloads.js";

const SAMPLE_MS = 10;

/** Clients who ask at once, each about a solution of its own. */
export interface Load {
  readonly clients: number;
  readonly steps: number;
}

export interface Cost {
  readonly tokens: number;
  /** The network's multiply-adds. */
  readonly work: number;
  readonly seconds: number;
  /** The peak of resident memory. NaN except on Linux. */
  readonly bytes: number;
  /** How far that is above a warm, idle verifier's. A small load fits in what loading the model left free. */
  readonly addedBytes: number;
}

/** The median cost of each load. They take turns, and each run has a new inference process. */
export async function costsOf(network: Network, loads: readonly Load[], rounds: number): Promise<Cost[]> {
  const runs = loads.map((): Cost[] => []);
  for (let round = 0; round < rounds; round++)
    for (const [index, load] of loads.entries()) runs[index]?.push(await costOf(network, load));
  return runs.map((costs) => ({
    ...(costs[0] as Cost),
    seconds: median(costs.map(({ seconds }) => seconds)),
    bytes: median(costs.map(({ bytes }) => bytes)),
    addedBytes: median(costs.map(({ addedBytes }) => addedBytes)),
  }));
}

async function costOf(network: Network, { clients, steps }: Load): Promise<Cost> {
  const requests = Array.from({ length: clients }, (_, client) => runningTotal(client + 1, steps));
  const scorer = await network.start();
  const verifier = new StepVerifier(recipeOf(scorer.loaded.manifest, scorer));
  const verify = (request: (typeof requests)[number]) =>
    verifier.verify(request, new AbortController().signal);
  // The checks' thread is part of this process.
  const resident = (): number =>
    process.memoryUsage.rss() + (process.platform === "linux" ? residentBytes(scorer.pid) : Number.NaN);

  let sampler: NodeJS.Timeout | undefined;
  try {
    await verify(runningTotal(0, 3));
    const idle = resident();
    let peak = idle;
    sampler = setInterval(() => {
      peak = Math.max(peak, resident());
    }, SAMPLE_MS);

    const started = performance.now();
    const replies = await Promise.all(requests.map(verify));
    const seconds = (performance.now() - started) / 1000;
    const tokens = replies.map(({ usage }) => usage.prm_tokens);
    const bytes = Math.max(peak, resident());
    return {
      tokens: sum(tokens),
      work: sum(tokens.map(network.work)),
      seconds,
      bytes,
      addedBytes: bytes - idle,
    };
  } finally {
    clearInterval(sampler);
    await scorer.close();
  }
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] as number;
}
