import type { Limits } from "../core/limits.js";
import type { JobQueue } from "../server/jobs/queue.js";
import type { Logger } from "../server/log.js";
import type { Metrics } from "../server/metrics/metrics.js";
import { type Flag, integer, type Settings, withDefault } from "./flag.js";

export const redisUrl: Flag<string> = {
  help: "the Redis that holds the queue of /jobs",
  placeholder: "url",
  expects:
    "a URL such as redis://:password@host:6379/0, or rediss:// for TLS, with its password percent-encoded",
  parse(value) {
    // Checked here, as ioredis's own errors would quote the password.
    try {
      const { protocol, hostname, pathname, hash } = new URL(value);
      decodeURIComponent(value);
      return /^rediss?:$/.test(protocol) && hostname && /^\/?\d*$/.test(pathname) && !hash
        ? value
        : undefined;
    } catch {
      return undefined;
    }
  },
};

export const queueFlags = {
  redisUrl,
  maxQueuedJobs: withDefault(10_000, integer("the most jobs that may wait for a worker", 1)),
  jobKeepSeconds: withDefault(86_400, integer("how long a job is kept after it ends", 1, 365 * 86_400)),
};

/** Connects to the queue for as long as `use` runs. Without --redis-url, BullMQ and ioredis are not even loaded. */
export async function withJobQueue<T>(
  { redisUrl: url, maxQueuedJobs: maxQueued, jobKeepSeconds: keepSeconds }: Settings<typeof queueFlags>,
  { limits, log, metrics }: { limits: Limits; log: Logger; metrics: Metrics },
  use: (jobs: JobQueue | undefined) => Promise<T>,
): Promise<T> {
  if (url === undefined) return use(undefined);
  const { JobQueue } = await import("../server/jobs/queue.js");
  const jobs = await JobQueue.open({ url, maxQueued, keepSeconds, limits, log });
  metrics.sample("jobs", "The unfinished jobs of all replicas and workers.", ["status"], async () =>
    Object.entries(await jobs.counts()).map(([status, count]) => [{ status }, count]),
  );
  try {
    return await use(jobs);
  } finally {
    await jobs.close();
  }
}
