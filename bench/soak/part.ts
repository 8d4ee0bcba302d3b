// A server under twice the load that it can serve. It fails on any reply but a 200 or a 429, or on work left in hand.
import { availableParallelism } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { limits } from "../../src/core/limits.js";
import { countsOf, mean } from "../../src/core/numbers.js";
import { Random } from "../../src/core/random.js";
import { closing } from "../closing.js";
import { Count, readFlags } from "../flags.js";
import { startMeteredSolver } from "../metered-solver/server.js";
import { startService } from "../service.js";
import { counter, mixedTraffic, type Outcome } from "./traffic.js";
import { settledGauges, type Vitals, vitalsDuring } from "./vitals.js";

const OVERLOAD = 2;
const EXPECTED = ["200", "429", "left"];
const PARTS = 5;

const Flags = z.object({
  seconds: Count.default(600),
  /** For finding the capacity, with as many clients as may run at once. */
  "probe-seconds": Count.default(30),
  threads: Count.default(availableParallelism()),
  /** A short soak needs a short queue, or it would never fill. */
  "limit-running": Count.default(limits.running),
  "limit-queue": Count.default(limits.queue),
  /** A small cache is full early, so any later growth is a leak. */
  "prefix-cache-mb": Count.default(1_024),
});

type Send = () => Promise<Outcome>;

export async function measureSoak(args: string[]): Promise<void> {
  const { seconds, "probe-seconds": probeSeconds, threads, ...serverFlags } = readFlags(Flags, args);
  await closing(async (hold) => {
    const solver = hold(await startMeteredSolver(counter));
    const { url } = hold(await startService(solver.url, threads, serverFlags));
    const random = new Random(0);
    const send = mixedTraffic(url, solver, random);

    const capacity = await capacityOf(send, serverFlags["limit-running"], probeSeconds);
    const started = performance.now();
    const load = arrivals(send, OVERLOAD * capacity, seconds, random);
    const vitals = await vitalsDuring(url, load);
    const outcomes = countsOf(await Promise.all(await load));
    const served = (outcomes.get("200") ?? 0) / ((performance.now() - started) / 1000);
    const gauges = await settledGauges(url);

    console.log(
      `Capacity: ${capacity.toFixed(1)} requests a second. ${OVERLOAD} times that came for ${seconds} s.`,
    );
    console.log(`Outcomes: ${[...outcomes].map(([outcome, count]) => `${outcome}: ${count}`).join(", ")}.`);
    console.log(`Served: ${(served / capacity).toFixed(2)} of the capacity.`);
    console.log(describe(vitals));
    console.log(`Gauges after: ${gauges.map((gauge) => gauge.join(" ")).join(", ")}.`);

    const faults = [
      ...[...outcomes.keys()].filter((outcome) => !EXPECTED.includes(outcome)),
      ...gauges.filter(([, value]) => value !== 0).map(([name]) => `${name} is not zero`),
      ...(outcomes.has("429") ? [] : ["no queue ever filled, so soak for longer or lower --limit-queue"]),
    ];
    if (faults.length > 0) throw new Error(`The soak failed: ${faults.join("; ")}.`);
  });
}

/** Requests served a second, when each client sends its next as soon as it has a reply. */
async function capacityOf(send: Send, clients: number, seconds: number): Promise<number> {
  const started = performance.now();
  let served = 0;
  const client = async (): Promise<void> => {
    while (performance.now() - started < 1000 * seconds) if ((await send()) === "200") served++;
  };
  await Promise.all(Array.from({ length: clients }, client));
  return served / ((performance.now() - started) / 1000);
}

/** Requests come at random moments, whatever has become of the earlier ones. */
async function arrivals(
  send: Send,
  rate: number,
  seconds: number,
  random: Random,
): Promise<Promise<Outcome>[]> {
  const [started, replies] = [performance.now(), [] as Promise<Outcome>[]];
  const gapMs = (): number => (-1000 * Math.log(1 - random.next())) / rate;
  for (let due = 0; due < 1000 * seconds; due += gapMs()) {
    await sleep(Math.max(0, started + due - performance.now()));
    replies.push(send());
  }
  return replies;
}

function describe({ healthMs, serverBytes, prmBytes }: Vitals): string {
  const sorted = healthMs.toSorted((a, b) => a - b);
  const quantile = (share: number): string =>
    (sorted[Math.floor(share * (sorted.length - 1))] ?? 0).toFixed(0);
  return (
    `/health, in ms: median ${quantile(0.5)}, 99th percentile ${quantile(0.99)}, longest ${quantile(1)}.\n` +
    `The server's resident MB, in each fifth of the time: ${megabytesByPart(serverBytes)}.\n` +
    `Its PRM's: ${megabytesByPart(prmBytes)}.`
  );
}

function megabytesByPart(bytes: readonly number[]): string {
  const edge = (part: number): number => Math.floor((part * bytes.length) / PARTS);
  const means = Array.from({ length: PARTS }, (_, part) => mean(bytes.slice(edge(part), edge(part + 1))));
  return means.map((each) => (each / 1e6).toFixed(0)).join(", ");
}
