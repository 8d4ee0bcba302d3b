// The searches that cannot be replayed on a virtual clock: its-hub's, and those that go step by step.
import pLimit from "p-limit";
import { progressOf } from "../../src/cli/terminal.js";
import { SolveRequest } from "../../src/core/solve-schema.js";
import type { ResultsFile } from "../../src/data/results-file.js";
import { type Sample, tokensOf } from "../../src/eval/calibrate/samples.js";
import { ordersOf } from "../../src/eval/calibrate/trials.js";
import { sizesUpTo } from "../../src/eval/pool/accuracy.js";
import { remembering } from "../../src/eval/replay/remembering.js";
import { beamWidth } from "../../src/search/levels.js";
import { solve } from "../../src/search/solve.js";
import { OpenAiSolver } from "../../src/solver/openai/openai-solver.js";
import { promptFor } from "../../src/solver/prompt.js";
import { abortable } from "../../src/solver/waiting.js";
import { closing } from "../closing.js";
import { liveModel } from "../metered-solver/live.js";
import { startMeteredSolver } from "../metered-solver/server.js";
import { Slots } from "../metered-solver/slots.js";
import { startItsHub } from "../peers/its-hub.js";
import { counting } from "./reading.js";
import {
  openResults,
  openSavedPrm,
  readPool,
  readProblems,
  type Setup,
  samplingOf,
  startServer,
} from "./setup.js";

export const POOL_PEERS = ["best_of_n", "adaptive_vote"] as const;
export const LIVE_PEERS = ["beam", "particle"] as const;
export const LIVE_STRATEGIES = ["beam", "dvts", "particle", "mcts"] as const;
const PEERS_AT_ONCE = 16;

export interface Attempt {
  readonly answer: string | null;
  /** The solver's output. */
  readonly tokens: number;
  /** What the PRM read. */
  readonly characters: number;
}

/** A search, less its problem. One that is not live is of a pool of some size, in each of its orders. */
export type Way = readonly [prm: string, arm: string, k: number, poolSize?: number, shuffles?: number];

export function savedAttempts(results: ResultsFile, way: Way, problem: string): Attempt[] | undefined {
  return results.found.get(JSON.stringify([way, problem])) as Attempt[] | undefined;
}

async function save(
  results: ResultsFile,
  way: Way,
  problem: string,
  run: () => Promise<Attempt[]>,
): Promise<void> {
  if (!savedAttempts(results, way, problem)) results.append(JSON.stringify([way, problem]), await run());
}

/** its-hub's own code, on the samples that ours are replayed on, and in the same orders. */
export async function runPeers(setup: Setup): Promise<void> {
  const { shuffles, signal } = setup;
  const [pool, results] = [await readPool(setup), await openResults(setup, "attempts")];
  const draws = new Map<string, { samples: Sample[]; tokens: number }>();
  const write = ({ prompt }: { prompt: string }): string[] => {
    const draw = draws.get(prompt);
    const sample = draw?.samples.shift();
    if (!draw || !sample) throw new Error("its-hub asked for more samples than its budget.");
    draw.tokens += tokensOf(sample);
    // It would vote with a cut sample's last number. Ours leave such samples out.
    return [sample.cut ? "" : sample.text, ""];
  };

  for (const name of setup.prms) {
    await closing(async (hold) => {
      const verifier = counting(remembering(hold(await openSavedPrm(name, setup))));
      const server = hold(await startMeteredSolver({ write }));
      const itsHub = hold(await startItsHub(server.url, { verifier }));
      await forEach(pool, PEERS_AT_ONCE, `problems by its-hub with ${name}`, async (sampled) => {
        const { problem } = sampled;
        for (const algorithm of POOL_PEERS)
          for (const k of sizesUpTo(setup.k).slice(1))
            await save(results, [verifier.id, `its-hub ${algorithm}`, k, setup.k, shuffles], problem, () =>
              pLimit(1).map(ordersOf(sampled, shuffles, 0), async (samples) => {
                const draw = { samples, tokens: 0 };
                draws.set(promptFor(problem), draw);
                const search = () =>
                  abortable(itsHub.solve(algorithm, { ...samplingOf(setup), problem, k }), signal);
                const { answer } = await server.metered(problem, 0, search);
                return { answer, tokens: draw.tokens, characters: verifier.take(problem) };
              }),
            );
      });
    });
  }
}

/** Every arm takes a problem before any takes the next, so that a partial run compares like with like. */
export async function runLive(setup: Setup): Promise<void> {
  const { "live-k": k, slots, signal } = setup;
  const problems = (await readProblems(setup)).slice(0, setup["live-problems"]);
  const results = await openResults(setup, "attempts");
  for (const name of setup.prms) {
    await closing(async (hold) => {
      const verifier = counting(hold(await openSavedPrm(name, setup)));
      const { url } = hold(await startServer(setup));
      const server = hold(await startMeteredSolver(liveModel(url, setup["sample-tokens"], new Slots(slots))));
      const itsHub = hold(await startItsHub(server.url, { verifier }));
      const solver = new OpenAiSolver({
        url: server.url,
        dialect: "auto",
        concurrency: slots,
        timeoutMs: 3_600_000,
      });
      // A server's very first step is read to its end, to learn whether the model thinks. No arm pays for that.
      const first = SolveRequest.parse({ problem: "What is 2 + 2?", strategy: "beam", k: 1, temperature: 0 });
      await server.metered(first.problem, 0, () => solve(first, { solver, verifier }, signal));
      await forEach(problems, Math.ceil(slots / k), `problems searched with ${name}`, async ({ problem }) => {
        const sampling = { ...samplingOf(setup), problem, k };
        const run = (arm: string, search: () => Promise<{ answer: string | null }>): Promise<void> =>
          save(results, [verifier.id, arm, k], problem, async () => {
            const { answer, outputTokens } = await server.metered(problem, 0, search);
            return [{ answer, tokens: outputTokens, characters: verifier.take(problem) }];
          });
        for (const strategy of LIVE_STRATEGIES) {
          // With one subtree, which is the default up to k = 4, DVTS is the same search as the beam.
          const beam_width = strategy === "dvts" ? Math.max(2, beamWidth({ k })) : undefined;
          const request = SolveRequest.parse({ ...sampling, strategy, beam_width });
          await run(strategy, () => solve(request, { solver, verifier }, signal));
        }
        for (const algorithm of LIVE_PEERS)
          await run(`its-hub ${algorithm}`, () => abortable(itsHub.solve(algorithm, sampling), signal));
      });
    });
  }
}

async function forEach<T>(
  items: readonly T[],
  atOnce: number,
  noun: string,
  work: (item: T) => Promise<void>,
): Promise<void> {
  const progress = progressOf(noun);
  let done = 0;
  await pLimit(atOnce).map(items, (item) => work(item).then(() => progress(++done, items.length)));
}
