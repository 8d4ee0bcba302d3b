import type { Job as Queued } from "bullmq";
import type { Redis } from "ioredis";
import type { JobRequest } from "../../core/job-schema.js";
import type { Limits } from "../../core/limits.js";
import { checkFormat, DATA_FORMAT } from "../../core/storage/files.js";
import type { Job } from "./job.js";

// What Redis holds. An unfinished job is BullMQ's, and leaves its queue only once an end is stored beside it.

export const QUEUE = { name: "jobs", prefix: "stepwise" } as const;

export type Payload = JobRequest & {
  readonly format: number;
  /** A hash of the request, to tell a repeat from another use of the idempotency key. */
  readonly fingerprint: string;
  readonly keep_seconds: number;
  /** The accepting server's, so that no worker does less than was agreed. */
  readonly limits: Pick<Limits, "steps" | "k" | "tokens" | "seconds">;
};

/** What became of a job's attempts so far. It is kept as BullMQ's progress. */
export interface Attempts {
  readonly begun: number;
  readonly failed: number;
  /** Those whose worker vanished. */
  readonly lost: number;
  /** The last has not been seen to stop. */
  readonly open: boolean;
  readonly first_at: string | null;
}

export interface Stored {
  readonly fingerprint: string;
  readonly job: Job;
}

export type Ending = Pick<Job, "status"> & Partial<Pick<Job, "result" | "error">>;

export function attemptsOf({ progress }: Queued): Attempts {
  return { begun: 0, failed: 0, lost: 0, open: false, first_at: null, ...Object(progress) };
}

export function requireKnownFormat({ id, data }: Queued<Payload>): void {
  checkFormat(data, `Job ${id}`);
}

export function unfinished(queued: Queued<Payload>, status: "queued" | "running"): Stored {
  const { begun, first_at } = attemptsOf(queued);
  const job = {
    id: queued.id as string,
    type: queued.data.type,
    status,
    attempts: begun,
    created_at: new Date(queued.timestamp).toISOString(),
    started_at: first_at,
    finished_at: null,
    expires_at: null,
    result: null,
    error: null,
  };
  return { fingerprint: queued.data.fingerprint, job };
}

/**
 * How jobs ended. Work may be done twice, when a worker that seemed dead was not, and may race with its cancelling.
 * Only the first end is stored, so a job has one.
 */
export class Ends {
  readonly #redis: Redis;

  constructor(redis: Redis) {
    this.#redis = redis;
  }

  /** Returns whether this end was the first. */
  async store(queued: Queued<Payload>, ending: Ending): Promise<boolean> {
    const { fingerprint, job } = unfinished(queued, "running");
    const [now, seconds] = [Date.now(), queued.data.keep_seconds];
    const finished_at = new Date(now).toISOString();
    const expires_at = new Date(now + 1000 * seconds).toISOString();
    const end = { format: DATA_FORMAT, fingerprint, job: { ...job, ...ending, finished_at, expires_at } };
    return (await this.#redis.set(keyOf(job.id), JSON.stringify(end), "EX", seconds, "NX")) !== null;
  }

  async has(id: string): Promise<boolean> {
    return (await this.#redis.exists(keyOf(id))) > 0;
  }

  async read(id: string): Promise<Stored | undefined> {
    const end = JSON.parse((await this.#redis.get(keyOf(id))) ?? "null");
    checkFormat(end, `Job ${id}`);
    return end ?? undefined;
  }
}

function keyOf(id: string): string {
  return `${QUEUE.prefix}:ends:${id}`;
}
