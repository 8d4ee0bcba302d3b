// The wall time of whole beam searches on a replayed solver: ours against its-hub's, and ours under ten times the load.
import { availableParallelism, cpus } from "node:os";
import { z } from "zod";
import type { SolveRequest } from "../../src/client/types.js";
import { type Pool, readPools } from "../../src/data/pools.js";
import { sample } from "../../src/eval/sample.js";
import { closing } from "../closing.js";
import { Count, readFlags } from "../flags.js";
import { replayOf, spliced } from "../metered-solver/replay.js";
import { startMeteredSolver } from "../metered-solver/server.js";
import { Effort, startItsHub } from "../peers/its-hub.js";
import { type Service, startService } from "../service.js";
import { type Found, race, type Side } from "./race.js";
import { scaling } from "./scaling.js";

type Strategy = SolveRequest["strategy"];

const SAMPLING = { temperature: 0.8, max_steps: 40, max_sample_tokens: 2_048 };

const Flags = z.object({
  pool: z.string().default("../shared/data/pools/math500-llama8b-beams.jsonl"),
  measure: z.enum(["both", "race", "scaling"]).default("both"),
  /** Under 10, not all of the 10 clients have work. */
  problems: Count.default(10),
  k: Effort.default(8),
  /** About what an 8B model on one GPU gives each of a few streams. The race is also run with no delay. */
  "token-ms": z.coerce.number().min(0).default(10),
  /** Of each side's network. */
  threads: Count.default(availableParallelism()),
  /** Gives siblings different steps in the race too. Times are then nearer a real solver's, and accuracy means nothing. */
  splice: z.boolean().default(false),
  /** A replay often gives siblings the same step. With this, its-hub scores each copy, as it does unaided. */
  "score-repeats": z.boolean().default(false),
});

export async function measureSearch(args: string[]): Promise<void> {
  const { k, threads, measure, "token-ms": tokenMs, ...flags } = readFlags(Flags, args);
  const all = (await readPools(flags.pool))
    .map(withBoxedEnds)
    .filter(({ candidates }) => candidates.length > 0);
  const [warmUp, ...rest] = all;
  if (!warmUp || rest.length === 0) throw new Error(`${flags.pool} needs two problems with boxed solutions.`);
  const pools = sample(rest, flags.problems, 0);

  await closing(async (hold) => {
    const [recorded, mixed] = [replayOf(all), replayOf(all, spliced)];
    let replay = flags.splice ? mixed : recorded;
    const solver = hold(
      await startMeteredSolver({
        write: (turn, visit) => replay.write(turn, visit),
      }),
    );
    const search = async (
      { client }: Service,
      problem: string,
      k: number,
      strategy: Strategy = "beam",
    ): Promise<Found> => {
      // A replay cannot go on from a repaired step.
      const { answer, usage } = await client.solve({ ...SAMPLING, problem, k, strategy, repair: false });
      return { answer, prmTokens: usage.prm_tokens };
    };
    const start = async (): Promise<Service> => {
      const service = hold(await startService(solver.url, threads));
      await solver.metered(warmUp.problem, 0, () => search(service, warmUp.problem, 2));
      return service;
    };

    if (measure !== "scaling") {
      await closing(async (hold) => {
        const itsHub = hold(await startItsHub(solver.url, { scoreRepeats: flags["score-repeats"] }));
        const peer = (problem: string): Promise<Found> => itsHub.solve("beam", { ...SAMPLING, problem, k });
        await solver.metered(warmUp.problem, 0, () => peer(warmUp.problem));
        console.log(
          `Means over ${pools.length} beam searches at k = ${k}, on ${threads} threads of ${cpus()[0]?.model}.`,
        );
        for (const delay of new Set([tokenMs, 0])) {
          // Two servers, or one side would find the other's steps in the prefix cache.
          const [service, other] = [await start(), await start()];
          const sides: Record<string, Side> = {
            "its-hub, beam": peer,
            "Stepwise, beam": (problem) => search(service, problem, k),
            // A search has to wait at least for the solver to write one solution.
            "one sample": (problem) => search(other, problem, 1, "majority"),
          };
          console.log(`\n${await race(solver, delay, pools, sides)}`);
          await Promise.all([service.close(), other.close()]);
        }
      });
    }
    if (measure !== "race") {
      // With equal siblings, a larger k would be nearly free.
      replay = mixed;
      const problems = pools.map(({ problem }) => problem);
      console.log(`\n${await scaling({ solver, tokenMs, problems, start, search })}`);
    }
  });
}

/** its-hub ends a path only at its stop string, and would spend 40 levels on a solution that has none. */
function withBoxedEnds(pool: Pool): Pool {
  const candidates = pool.candidates.filter(({ text }) => text.indexOf("\\boxed") > text.lastIndexOf("\n\n"));
  return { ...pool, candidates };
}
