import { setMaxListeners } from "node:events";
import { Worker } from "bullmq";
import type { Redis } from "ioredis";
import { StepwiseError } from "../../core/errors.js";
import { atMost } from "../../search/deadline.js";
import { type AttemptOptions, attempter, Retry } from "./attempt.js";
import { connect, reasonOf } from "./redis.js";
import { Ends, type Payload, QUEUE } from "./stored.js";

/** Longer than any of BullMQ's blocking calls, so only a dead connection is this silent. */
const SILENCE_MS = 30_000;
const RESUME_MS = 1_000;
/** How long stopped jobs get to go back to the queue. Any that do not are found when their locks lapse. */
const RETURN_MS = 2_000;

export interface WorkerOptions extends AttemptOptions {
  readonly url: string;
  readonly concurrency: number;
  readonly lockSeconds: number;
  /** The pause before a second attempt. The third waits 4 times as long, and all later ones 16 times. */
  readonly retrySeconds: number;
}

/** Takes jobs from the moment it is made. While Redis is down it goes on working, and holds its results. */
export class JobWorker {
  readonly #redis: Redis;
  readonly #worker: Worker<Payload, void>;
  readonly #leaving = new AbortController();
  /** BullMQ copies the connection, and in an outage can revive its copy after it has closed. */
  readonly #gone = new AbortController();

  constructor(options: WorkerOptions) {
    const { url, concurrency, lockSeconds, retrySeconds, log } = options;
    const redis = connect(
      url,
      { maxRetriesPerRequest: null, socketTimeout: SILENCE_MS },
      log,
      this.#gone.signal,
    );
    const lockMs = Math.round(1000 * lockSeconds);
    setMaxListeners(0, this.#leaving.signal);
    this.#redis = redis;
    this.#worker = new Worker(QUEUE.name, attempter(options, new Ends(redis), this.#leaving.signal), {
      prefix: QUEUE.prefix,
      connection: redis,
      concurrency,
      lockDuration: lockMs,
      stalledInterval: Math.round(lockMs / 2),
      // BullMQ would fail the job with no end stored. `attempter` counts for itself.
      maxStalledCount: Number.MAX_SAFE_INTEGER,
      runRetryDelay: RESUME_MS,
      settings: { backoffStrategy: (made) => Math.round(1000 * retrySeconds * 4 ** Math.min(made - 1, 2)) },
    });
    this.#worker.on("error", (error) => {
      if (redis.status === "ready") log.warn(`The queue reports: ${reasonOf(error, redis)}`);
    });
    this.#worker.on("failed", (queued, error) => {
      if (!(error instanceof Retry))
        log.error({ job: queued?.id }, `The job stays queued. ${reasonOf(error, redis)}`);
    });
  }

  requireReady(): void {
    if (this.#worker.isPaused()) throw new StepwiseError("shutting_down", "The worker is shutting down.");
    if (this.#redis.status === "ready") return;
    throw new StepwiseError("queue_unavailable", "Redis cannot be reached. Check it, and --redis-url.");
  }

  /** Takes no more jobs, gives those that run `seconds` to end, and puts the rest back at the head of the queue. */
  async drain(seconds: number): Promise<void> {
    const idle = this.#worker.pause().catch(() => {});
    await atMost(1000 * seconds, idle);
    this.#leaving.abort();
    await atMost(RETURN_MS, idle);
    this.#gone.abort();
    await atMost(RETURN_MS, this.#worker.close(true));
    this.#redis.disconnect();
  }
}
