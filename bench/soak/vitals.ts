import { setTimeout as sleep } from "node:timers/promises";
import { sum } from "../../src/core/numbers.js";

const HEALTH_EVERY_MS = 100;
const MEMORY_EVERY_MS = 1_000;
const SETTLE_TRIES = 50;
const GAUGES_OF_WORK = /^stepwise_(?:requests_in_flight|queue_depth|calls_in_flight|held_bytes)/;

export interface Vitals {
  readonly healthMs: number[];
  readonly serverBytes: number[];
  /** Of the inference process, which holds the prefix cache. */
  readonly prmBytes: number[];
}

/** Watches a server from outside, as an orchestrator and Prometheus would, until `work` is done. */
export async function vitalsDuring(url: string, work: Promise<unknown>): Promise<Vitals> {
  let done = false;
  const every = async (ms: number, read: () => Promise<number>): Promise<number[]> => {
    const readings: number[] = [];
    for (; !done; await sleep(ms)) readings.push(await read());
    return readings;
  };
  const resident = (names: RegExp): Promise<number[]> =>
    every(MEMORY_EVERY_MS, async () => sum((await scrape(url, names)).map(([, bytes]) => bytes)));
  const [healthMs, serverBytes, prmBytes] = await Promise.all([
    every(HEALTH_EVERY_MS, async () => {
      const started = performance.now();
      const reply = await fetch(`${url}/health`);
      if (!reply.ok) throw new Error(`/health answered ${reply.status}.`);
      await reply.text();
      return performance.now() - started;
    }),
    resident(/^process_resident_memory_bytes/),
    resident(/^stepwise_prm_resident_memory_bytes/),
    work.finally(() => {
      done = true;
    }),
  ]);
  return { healthMs, serverBytes, prmBytes };
}

/** The gauges that count work in hand, once they are all zero or have had five seconds to get there. */
export async function settledGauges(url: string): Promise<[string, number][]> {
  for (let tries = 1; ; tries++) {
    const gauges = await scrape(url, GAUGES_OF_WORK);
    if (tries === SETTLE_TRIES || gauges.every(([, value]) => value === 0)) return gauges;
    await sleep(HEALTH_EVERY_MS);
  }
}

async function scrape(url: string, names: RegExp): Promise<[string, number][]> {
  const lines = (await (await fetch(`${url}/metrics`)).text()).split("\n").filter((line) => names.test(line));
  if (lines.length === 0) throw new Error(`/metrics has nothing that matches ${names}.`);
  return lines.map((line) => line.split(" ")).map(([name = "", value]) => [name, Number(value)]);
}
