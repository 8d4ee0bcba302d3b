// The CPU time that the server spends on a default search, with a solver that answers at once.
import pLimit from "p-limit";
import { z } from "zod";
import { table } from "../../src/cli/table.js";
import { mean } from "../../src/core/numbers.js";
import { readPools } from "../../src/data/pools.js";
import { closing } from "../closing.js";
import { Count, readFlags } from "../flags.js";
import { half } from "../half.js";
import type { Model } from "../metered-solver/model.js";
import { replayOf } from "../metered-solver/replay.js";
import { startMeteredSolver } from "../metered-solver/server.js";
import { startService } from "../service.js";
import { footprintOf } from "./footprint.js";

const Flags = z.object({
  pool: z.string().default("../shared/data/pools/math500-llama8b-k32.jsonl"),
  problems: Count.default(20),
  "warm-up": Count.default(10),
  /** The `dist/cli/main.js` of another build, to measure beside this one. */
  against: z.string().optional(),
  /** Each token is a chunk of its own. Otherwise a sample comes in one. */
  "by-token": z.boolean().default(false),
});

export async function measureOwnCost(args: string[]): Promise<void> {
  const flags = readFlags(Flags, args);
  const pools = await readPools(flags.pool);
  const replay = replayOf(pools);
  const whole: Model["write"] = (...call) => [[...(replay.write(...call) as string[])].join(""), ""];
  const builds = Object.entries({
    "this build": undefined,
    ...(flags.against && { "the other": flags.against }),
  });

  // Both builds run at once, so that a busy machine slows them alike.
  const rows = await pLimit(builds.length).map(builds, ([name, main]) =>
    closing(async (hold) => {
      const solver = hold(await startMeteredSolver(flags["by-token"] ? replay : { write: whole }));
      const { client, pid } = hold(await startService(solver.url, 1, {}, main));
      const searchAll = (split: "tune" | "report", count: number) =>
        pLimit(1).map(half(pools, split).slice(0, count), ({ problem }) =>
          solver.metered(problem, 0, () => client.solve({ problem })),
        );
      await searchAll("tune", flags["warm-up"]);
      const before = await footprintOf(pid);
      const results = await searchAll("report", flags.problems);
      const seconds = (await footprintOf(pid)).cpuSeconds - before.cpuSeconds;
      const calls = mean(results.map(({ usage }) => usage.solver_calls));
      return [name, ((1000 * seconds) / results.length).toFixed(0), calls.toFixed(1)];
    }),
  );
  console.log(table([["A search", "CPU, ms", "solver calls"], ...rows]));
}
