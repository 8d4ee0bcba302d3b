import { createHash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { Queue } from "bullmq";
import type { Redis } from "ioredis";
import { formatBytes } from "../../core/disk.js";
import { StepwiseError } from "../../core/errors.js";
import type { JobRequest } from "../../core/job-schema.js";
import type { Limits } from "../../core/limits.js";
import { DATA_FORMAT } from "../../core/storage/files.js";
import { excerpt } from "../../core/validate.js";
import type { Logger } from "../log.js";
import type { Job } from "./job.js";
import { connect, infoField, reasonOf } from "./redis.js";
import { Ends, type Payload, QUEUE, requireKnownFormat, type Stored, unfinished } from "./stored.js";

const ANSWER_MS = 3_000;
/** A full Redis refuses results too, and would never empty. */
const MOST_MEMORY = 0.75;
/** Stands in for the `maxmemory` of a Redis that has none, which would grow until its machine kills it. */
const DEFAULT_MAXMEMORY = 512 * 2 ** 20;
const ID = /^job_[\da-f]{32}$/;

export interface QueueOptions {
  readonly url: string;
  readonly maxQueued: number;
  readonly keepSeconds: number;
  readonly limits: Limits;
  readonly log: Logger;
}

/** The server's side of the queue. It never waits for Redis to come back: a client is told, and decides. */
export class JobQueue {
  readonly #options: QueueOptions;
  readonly #redis: Redis;
  readonly #queue: Queue<Payload>;
  readonly #ends: Ends;
  /** Jobs that were given room, and that Redis does not count yet. */
  readonly #arriving = { jobs: 0, bytes: 0 };

  /** Resolves once Redis has answered, or has failed to. */
  static async open(options: QueueOptions): Promise<JobQueue> {
    const jobs = new JobQueue(options);
    await once(jobs.#redis, "ready", { signal: AbortSignal.timeout(ANSWER_MS) }).catch(() => {});
    return jobs;
  }

  private constructor(options: QueueOptions) {
    const impatient = {
      enableOfflineQueue: false,
      autoResendUnfulfilledCommands: false,
      maxRetriesPerRequest: 0,
      commandTimeout: ANSWER_MS,
      socketTimeout: ANSWER_MS,
    };
    this.#options = options;
    this.#redis = connect(options.url, impatient, options.log);
    this.#ends = new Ends(this.#redis);
    this.#queue = new Queue(QUEUE.name, {
      prefix: QUEUE.prefix,
      connection: this.#redis,
      // BullMQ would try each of these once, and stay broken if Redis went down just then.
      skipWaitingForReady: true,
      skipVersionCheck: true,
      defaultJobOptions: {
        // The worker decides when to give up, as it must store an end first.
        attempts: Number.MAX_SAFE_INTEGER,
        backoff: { type: "custom" },
        removeOnComplete: true,
        stackTraceLimit: 0,
      },
    });
    // These are the connection's errors again.
    this.#queue.on("error", () => {});
  }

  /** Resolves once Redis has stored the job. */
  submit(work: JobRequest, idempotencyKey?: string): Promise<Job> {
    // BullMQ adds an id once, however many servers bring it at the same time.
    const id = `job_${hash(idempotencyKey ?? randomUUID())}`;
    const fingerprint = hash(JSON.stringify(work));
    const { steps, k, tokens, seconds } = this.#options.limits;
    const terms = { keep_seconds: this.#options.keepSeconds, limits: { steps, k, tokens, seconds } };
    const payload = { format: DATA_FORMAT, fingerprint, ...terms, ...work };
    return this.#reaching(async () => {
      if (idempotencyKey === undefined) return (await this.#add(id, payload)).job;
      if (!(await this.#find(id))) await this.#add(id, payload);
      // It is read back, as another server's request may have come first.
      const stored = await this.#require(id);
      if (stored.fingerprint === fingerprint) return stored.job;
      const message = `This Idempotency-Key came with another request, which is job ${id}. Use a new key for each new request.`;
      throw new StepwiseError("conflict", message, { param: "Idempotency-Key" });
    });
  }

  get(id: string): Promise<Job> {
    return this.#reaching(async () => (await this.#require(id)).job);
  }

  /** A worker that has the job sees that it has ended, and stops. */
  cancel(id: string): Promise<Job> {
    return this.#reaching(async () => {
      const queued = ID.test(id) && (await this.#queue.getJob(id));
      if (queued) {
        requireKnownFormat(queued);
        await this.#ends.store(queued, { status: "cancelled" });
        await this.#queue.remove(id);
      }
      const { job } = await this.#require(id);
      if (job.status === "cancelled") return job;
      const message = `The job has already ended: it has \`${job.status}\`. GET /jobs/${id} shows how.`;
      throw new StepwiseError("conflict", message, { param: "id" });
    });
  }

  /** Of every replica and worker. */
  counts(): Promise<{ queued: number; running: number }> {
    return this.#reaching(async () => {
      const {
        wait = 0,
        delayed = 0,
        active = 0,
      } = await this.#queue.getJobCounts("wait", "delayed", "active");
      return { queued: wait + delayed, running: active };
    });
  }

  async close(): Promise<void> {
    await this.#queue.close();
    this.#redis.disconnect();
  }

  async #add(id: string, payload: Payload): Promise<Stored> {
    const { maxQueued } = this.#options;
    const bytes = Buffer.byteLength(JSON.stringify(payload));
    const [counts, memory] = await Promise.all([this.counts(), this.#redis.info("memory")]);
    const room = MOST_MEMORY * (infoField(memory, "maxmemory") || DEFAULT_MAXMEMORY);
    if (infoField(memory, "used_memory") + this.#arriving.bytes + bytes > room) {
      const message = `Jobs may fill ${formatBytes(room)} of Redis, and it has no room for this one. Try again later, or set a higher \`maxmemory\` there, or lower --job-keep-seconds.`;
      throw new StepwiseError("overloaded", message);
    }
    if (counts.queued + this.#arriving.jobs >= maxQueued) {
      const message = `${maxQueued} jobs are queued already. Try again later, or add workers, or raise --max-queued-jobs.`;
      throw new StepwiseError("overloaded", message);
    }
    this.#arriving.jobs++;
    this.#arriving.bytes += bytes;
    const queued = await this.#queue.add(payload.type, payload, { jobId: id }).finally(() => {
      this.#arriving.jobs--;
      this.#arriving.bytes -= bytes;
    });
    return unfinished(queued, "queued");
  }

  async #find(id: string): Promise<Stored | undefined> {
    if (!ID.test(id)) return undefined;
    // In this order, as a job gets its end before it leaves the queue.
    const queued = await this.#queue.getJob(id);
    const running = await queued?.isActive();
    const end = await this.#ends.read(id);
    if (end || !queued) return end;
    requireKnownFormat(queued);
    return unfinished(queued, running ? "running" : "queued");
  }

  async #require(id: string): Promise<Stored> {
    const stored = await this.#find(id);
    if (stored) return stored;
    const message = `There is no job \`${excerpt(id)}\`. Check the id: a job is forgotten ${this.#options.keepSeconds} seconds after it ends.`;
    throw new StepwiseError("not_found", message, { param: "id" });
  }

  async #reaching<T>(use: () => Promise<T>): Promise<T> {
    try {
      return await use();
    } catch (error) {
      if (error instanceof StepwiseError) throw error;
      if (this.#redis.status === "ready")
        this.#options.log.error(`Redis failed: ${reasonOf(error, this.#redis)}`);
      throw new StepwiseError(
        "queue_unavailable",
        "Redis, which holds the jobs, does not answer or cannot write. Try again; with an Idempotency-Key, that never queues a job twice.",
      );
    }
  }
}

function hash(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 32);
}
