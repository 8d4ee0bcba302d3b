import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { type Job as Queued, WaitingError } from "bullmq";
import pLimit from "p-limit";
import type { StepwiseError } from "../../core/errors.js";
import { errorBody, isRefusal, toPublicError } from "../errors.js";
import { describeFault, type Logger } from "../log.js";
import type { Metrics } from "../metrics/metrics.js";
import { withoutPrompts } from "../redact.js";
import { mayPass, type Perform } from "./perform.js";
import {
  type Attempts,
  attemptsOf,
  type Ending,
  type Ends,
  type Payload,
  requireKnownFormat,
} from "./stored.js";

/** How often a running job is checked for an end from elsewhere, such as its cancelling. */
const WATCH_MS = 500;
const MOST_LOST = 3;

export interface AttemptOptions {
  readonly perform: Perform;
  /** How many attempts may fail by a passing fault. */
  readonly attempts: number;
  readonly log: Logger;
  readonly metrics: Metrics;
}

/** `dropped`: the job ended elsewhere meanwhile. `returned`: this worker had to stop. */
type Outcome = "succeeded" | "failed" | "retried" | "dropped" | "returned";

/** BullMQ's processor. If it resolves, the job has an end. If it rejects, the job is taken again. */
export function attempter(
  { perform, attempts, log, metrics }: AttemptOptions,
  ends: Ends,
  leaving: AbortSignal,
): (queued: Queued<Payload>) => Promise<void> {
  // A job that kills its worker takes others with it. Before the last try they part, so that only it fails.
  const suspects = pLimit(1);

  async function take(queued: Queued<Payload>): Promise<Outcome> {
    // Such a job stays queued, for a worker that has been upgraded.
    requireKnownFormat(queued);
    if (await ends.has(queued.id as string)) return "dropped";
    const { open, lost } = attemptsOf(queued);
    if (open) await note(queued, { open: false, lost: lost + 1 });
    const lives = MOST_LOST - attemptsOf(queued).lost;
    if (lives > 1) return attempt(queued);
    if (lives === 1) return suspects(() => attempt(queued));
    const message = `${MOST_LOST} workers vanished while they ran this job, perhaps for lack of memory. Send less in one job, or give the workers more.`;
    const error = { message, type: "server_error", code: "interrupted", param: null } as const;
    return end(queued, { status: "failed", error });
  }

  async function attempt(queued: Queued<Payload>): Promise<Outcome> {
    if (leaving.aborted) return "returned";
    const { begun, failed, first_at } = attemptsOf(queued);
    await note(queued, { begun: begun + 1, open: true, first_at: first_at ?? new Date().toISOString() });
    const isLast = failed + 1 >= attempts;
    const ending = await untilEnded(queued, (signal) => perform(queued.data, isLast, signal)).then(
      (result): Ending => ({ status: "succeeded", result }),
      async (thrown): Promise<Ending | Outcome> => {
        if (await ends.has(queued.id as string)) return "dropped";
        if (leaving.aborted) return "returned";
        const error = explain(queued, thrown);
        return isLast || !mayPass(error)
          ? { status: "failed", ...errorBody(error, queued.data.request) }
          : "retried";
      },
    );
    if (typeof ending !== "string") return end(queued, ending);
    await note(queued, { open: false, failed: failed + Number(ending === "retried") });
    return ending;
  }

  async function untilEnded<T>({ id }: Queued, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const stop = new AbortController();
    const abort = (): void => stop.abort();
    setMaxListeners(0, stop.signal);
    const watch = async (): Promise<void> => {
      do await sleep(WATCH_MS, undefined, { signal: stop.signal });
      while (!(await ends.has(id as string).catch(() => false)));
    };
    watch().then(abort, abort);
    leaving.addEventListener("abort", abort, { signal: stop.signal });
    try {
      leaving.throwIfAborted();
      return await work(stop.signal);
    } finally {
      abort();
    }
  }

  function explain({ id, data }: Queued<Payload>, thrown: unknown): StepwiseError {
    const error = toPublicError(thrown, () => {});
    if (isRefusal(error)) return error;
    const cause = error === thrown ? { message: error.message } : describeFault(thrown);
    const asked = data.type === "verify_batch" ? { input: data.request.items } : data.request;
    log.error(
      { job: id, code: error.code, error: { ...cause, message: withoutPrompts(cause.message, asked) } },
      "attempt",
    );
    return error;
  }

  async function end(queued: Queued<Payload>, ending: Ending): Promise<Outcome> {
    return (await ends.store(queued, ending)) ? (ending.status as Outcome) : "dropped";
  }

  return async (queued) => {
    const started = performance.now();
    const outcome = await take(queued);
    const seconds = (performance.now() - started) / 1000;
    log.info({ job: queued.id, type: queued.data.type, outcome, ms: Math.round(1000 * seconds) }, "job");
    metrics.jobSeconds.observe({ type: queued.data.type, outcome }, seconds);
    if (outcome === "retried") throw new Retry();
    if (outcome !== "returned") return;
    await queued.moveToWait(queued.token);
    throw new WaitingError();
  };
}

/** Asks BullMQ for a pause and another attempt. */
export class Retry extends Error {}

function note(queued: Queued, changes: Partial<Attempts>): Promise<void> {
  return queued.updateProgress({ ...attemptsOf(queued), ...changes });
}
