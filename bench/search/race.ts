import { table } from "../../src/cli/table.js";
import { mean } from "../../src/core/numbers.js";
import type { Pool } from "../../src/data/pools.js";
import { bootstrap } from "../../src/eval/bootstrap.js";
import { interval, percent } from "../../src/eval/format.js";
import { ratio } from "../../src/eval/statistic.js";
import { isRight } from "../is-right.js";
import type { Cost } from "../metered-solver/meter.js";
import type { MeteredSolver } from "../metered-solver/server.js";

export interface Found {
  readonly answer: string | null;
  readonly prmTokens: number;
}

export type Side = (problem: string) => Promise<Found>;

type Lap = Found & Cost & { readonly seconds: number; readonly correct: boolean };

/** The sides take each problem one after the other, in an order that flips. Speed is against the first side's. */
export async function race(
  solver: MeteredSolver,
  tokenMs: number,
  pools: readonly Pool[],
  searches: Record<string, Side>,
): Promise<string> {
  const sides = Object.entries(searches).map(([name, search]) => ({ name, search, laps: [] as Lap[] }));
  for (const [index, { problem, answer }] of pools.entries()) {
    for (const { search, laps } of index % 2 ? sides.toReversed() : sides) {
      const lap = await solver.metered(problem, tokenMs, async () => {
        const started = performance.now();
        return { ...(await search(problem)), seconds: (performance.now() - started) / 1000 };
      });
      laps.push({ ...lap, correct: isRight(lap.answer, answer) });
    }
  }

  const estimate = bootstrap(
    pools.map(({ problem }) => problem),
    0,
  );
  const peerSeconds = secondsOf(sides[0]?.laps ?? []);
  const rows = sides.map(({ name, laps }) => [
    name,
    mean(secondsOf(laps)).toFixed(2),
    interval(estimate(ratio(peerSeconds, secondsOf(laps))), (times) => times.toFixed(2)),
    ...(["outputTokens", "promptTokens", "prmTokens"] as const).map((cost) =>
      mean(laps.map((lap) => lap[cost])).toFixed(0),
    ),
    percent(mean(laps.map(({ correct }) => Number(correct)))),
  ]);
  const head = ["seconds", "times as fast", "output tokens", "prompt tokens", "PRM tokens", "right, %"];
  return table([[`${tokenMs} ms a token`, ...head], ...rows]);
}

function secondsOf(laps: readonly Lap[]): number[] {
  return laps.map(({ seconds }) => seconds);
}
