import { StepwiseError } from "../../core/errors.js";
import { IdempotencyKey, JobRequest } from "../../core/job-schema.js";
import { validate } from "../../core/validate.js";
import { withDefaults } from "../../search/defaults.js";
import { Job } from "../jobs/job.js";
import type { JobQueue } from "../jobs/queue.js";
import { route } from "../route.js";

export const submitJobRoute = route({
  method: "post",
  path: "/jobs",
  operationId: "submitJob",
  summary: "Queue a search or a verification for a worker",
  description:
    "The request is held to the server's limits first, and one bad item refuses a batch. A job's " +
    "work may be done twice, but only its first end is stored. After a 503 or a lost reply, send it " +
    "again under the same `Idempotency-Key`. That key with another request is a 409.\n\n" +
    "A new job gets a 429 past --max-queued-jobs, or three quarters of Redis's `maxmemory` (512 MiB " +
    "where it has none). A job whose solver or PRM fails is tried again, and one that loses three " +
    "workers fails as `interrupted`. While Redis is down, this route answers 503, and workers hold " +
    "their results.",
  access: "api",
  headers: { "Idempotency-Key": IdempotencyKey },
  body: JobRequest,
  complete(sent, { searchDefaults }) {
    const { type, request } = Object(sent);
    return type === "solve" ? { ...Object(sent), request: withDefaults(request, searchDefaults) } : sent;
  },
  status: 202,
  reply: Job,
  errors: ["jobs_disabled", "conflict", "overloaded", "invalid_config", "queue_unavailable"],
  async handle(body, { jobs, request, response }) {
    const key = validate(IdempotencyKey.optional(), request.get("idempotency-key"), {
      subject: "The header Idempotency-Key",
    });
    const job = await enabled(jobs).submit(body, key);
    response.location(`/jobs/${job.id}`);
    return job;
  },
});

export const getJobRoute = route({
  method: "get",
  path: "/jobs/{id}",
  operationId: "getJob",
  summary: "A job, with its result or error once it has ended",
  access: "api",
  reply: Job,
  errors: ["jobs_disabled", "invalid_config", "queue_unavailable"],
  handle: async (_, { jobs, params: { id = "" } }) => enabled(jobs).get(id),
});

export const cancelJobRoute = route({
  method: "delete",
  path: "/jobs/{id}",
  operationId: "cancelJob",
  summary: "Cancel a job that is queued or running. Its record stays",
  access: "api",
  reply: Job,
  errors: ["jobs_disabled", "conflict", "invalid_config", "queue_unavailable"],
  handle: async (_, { jobs, params: { id = "" } }) => enabled(jobs).cancel(id),
});

function enabled(jobs: JobQueue | undefined): JobQueue {
  if (jobs) return jobs;
  const message =
    "This server takes no jobs. Start it with --redis-url, and run `stepwise worker` beside it.";
  throw new StepwiseError("jobs_disabled", message);
}
