import pLimit from "p-limit";
import { table } from "../../src/cli/table.js";
import { sum } from "../../src/core/numbers.js";
import { closing } from "../closing.js";
import type { MeteredSolver } from "../metered-solver/server.js";
import type { Service } from "../service.js";
import { footprintOf } from "./footprint.js";
import type { Found } from "./race.js";

const LOADS = [
  { k: 4, clients: 1 },
  { k: 40, clients: 1 },
  { k: 4, clients: 10 },
];

interface Setting {
  readonly solver: MeteredSolver;
  readonly tokenMs: number;
  readonly problems: readonly string[];
  /** A new server, warmed up, so that each load has a peak and a cache of its own. */
  start(): Promise<Service>;
  search(service: Service, problem: string, k: number): Promise<Found>;
}

/** What ten times the effort, or ten times the clients, costs for each unit of work. */
export async function scaling({ solver, tokenMs, problems, start, search }: Setting): Promise<string> {
  const rows = [];
  for (const { k, clients } of LOADS) {
    const row = await closing(async (hold) => {
      const service = hold(await start());
      const [before, started] = [await footprintOf(service.pid), performance.now()];
      const searches = await pLimit(clients).map(problems, (problem) =>
        solver.metered(problem, tokenMs, () => search(service, problem, k)),
      );
      const seconds = (performance.now() - started) / 1000;
      const after = await footprintOf(service.pid);
      const thousands = sum(searches.map(({ outputTokens }) => outputTokens)) / 1000;
      const grown = after.peakMb - before.peakMb;
      return [
        `k = ${k}, ${clients} at once`,
        ...[seconds, thousands].map((figure) => figure.toFixed(1)),
        after.peakMb.toFixed(0),
        ...[seconds, after.cpuSeconds - before.cpuSeconds, grown].map((cost) =>
          (cost / thousands).toFixed(2),
        ),
      ];
    });
    rows.push(row);
  }
  return [
    `${problems.length} beam searches at ${tokenMs} ms a token. A unit is 1,000 of the solver's output tokens.`,
    table([
      ["", "seconds", "units", "peak MB", "seconds a unit", "CPU seconds a unit", "added MB a unit"],
      ...rows,
    ]),
  ].join("\n");
}
