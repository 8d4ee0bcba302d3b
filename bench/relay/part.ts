import { spawn } from "node:child_process";
import { once } from "node:events";
import { loadavg } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { table } from "../../src/cli/table.js";
import { packagePath } from "../../src/core/package-path.js";
import { Count, readFlags } from "../flags.js";
import { startService } from "../service.js";

const Flags = z.object({ calls: Count.default(200), streams: Count.default(200), rounds: Count.default(3) });
const SOLVER_CALLS = 16;
/** Five seconds of them, so that a stream which waited for another to end would show. */
const BURST_TOKENS = 100;

/** What relaying adds to a first token, one call at a time and in a burst, while searches hold every solver call. */
export async function measureRelay(args: string[]): Promise<void> {
  const { calls, streams, rounds } = readFlags(Flags, args);
  const solver = spawn(process.execPath, ["--import", "tsx", packagePath("bench/relay/solver.ts")], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const direct = String(await once(solver.stdout, "data")).trim();
  const counts = async () => Object(await (await fetch(`${direct}/counts`)).json());
  const service = await startService(direct, 1, { "solver-concurrency": SOLVER_CALLS }).catch((error) => {
    solver.kill();
    throw error;
  });
  const searches = new AbortController();
  try {
    for (let search = 0; search < 4; search++)
      service.client.solve({ problem: "Hold on.", strategy: "best_of_k" }, searches).catch(() => {});
    while ((await counts()).held < SOLVER_CALLS) await sleep(10);

    const sides = Object.entries({ direct, relayed: `${service.url}/v1` }).map(([name, url]) => ({
      ...{ name, url, alone: [] as number[], burst: [] as number[], atOnce: [] as number[] },
    }));
    for (let call = -20; call < calls; call++) {
      for (const { url, alone } of call % 2 ? sides.toReversed() : sides) {
        const ms = await firstTokenMs(url, 1);
        // The first few warm both sides up.
        if (call >= 0) alone.push(ms);
      }
    }
    for (let round = 0; round < rounds; round++) {
      for (const { url, burst, atOnce } of round % 2 ? sides.toReversed() : sides) {
        burst.push(
          ...(await Promise.all(Array.from({ length: streams }, () => firstTokenMs(url, BURST_TOKENS)))),
        );
        atOnce.push((await counts()).mostStreaming);
      }
    }

    const head = [
      "first token, ms",
      "alone: median",
      "p95",
      `${streams} at once: median`,
      "slowest",
      "open together",
    ];
    const rows = sides.map(({ name, alone, burst, atOnce }) => [
      name,
      ...[rank(alone, 0.5), rank(alone, 0.95), rank(burst, 0.5), rank(burst, 1)].map((ms) => ms.toFixed(1)),
      String(Math.min(...atOnce)),
    ]);
    console.log(table([head, ...rows]));
    console.log(
      `Searches held ${(await counts()).held} solver calls. The machine's load was ${loadavg()[0]?.toFixed(1)}.`,
    );
  } finally {
    searches.abort();
    await service.close();
    solver.kill();
  }
}

/** It reads the stream to its end, and fails unless that is whole. */
async function firstTokenMs(url: string, tokens: number): Promise<number> {
  const messages = [{ role: "user", content: "7 trays hold 6 rolls each. 9 are sold. How many are left?" }];
  const body = JSON.stringify({ model: "paced", messages, max_tokens: tokens, stream: true });
  const started = performance.now();
  const reply = await fetch(`${url}/chat/completions`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body,
  });
  let [ms, text] = [0, ""];
  for await (const piece of reply.body ?? []) {
    ms ||= performance.now() - started;
    text += Buffer.from(piece);
  }
  if (!text.endsWith("[DONE]\n\n")) throw new Error(`A stream from ${url} ended with: ${text.slice(-300)}`);
  return ms;
}

function rank(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1] as number;
}
