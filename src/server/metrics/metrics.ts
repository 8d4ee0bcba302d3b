import { Counter, Gauge, Histogram, Registry } from "prom-client";
import type { StepwiseError } from "../../core/errors.js";
import { LimitError } from "../../core/limits.js";

const SECONDS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300, 600, 1800];

/** One process's Prometheus metrics. No label takes a client's text, so the number of series is bounded. */
export class Metrics {
  readonly registry = new Registry();

  readonly requests = this.#counter("requests_total", "Requests that have ended.", ["route", "status"]);
  readonly refusals = this.#counter("refusals_total", "Requests and batch items refused.", ["reason"]);
  readonly prmTokens = this.#counter("prm_tokens_total", "Tokens that were scored.", ["source"]);
  readonly solverTokens = this.#counter("solver_tokens_total", "Tokens that solvers reported.", ["kind"]);

  readonly inFlight = this.#gauge("requests_in_flight", "Requests that are being read, queued or run.");
  readonly queueDepth = this.#gauge("queue_depth", "Requests that wait for their turn.", ["queue"]);
  readonly calls = this.#gauge("calls_in_flight", "Calls that have not settled.", ["stage"]);
  readonly heldBytes = this.#gauge("held_bytes", "What the bodies in memory count for.");

  readonly requestSeconds = this.#histogram("request_seconds", "Time from arrival to reply.", ["route"]);
  readonly stageSeconds = this.#histogram("stage_seconds", "Time in the queue, or in one call.", ["stage"]);
  readonly jobSeconds = this.#histogram("job_attempt_seconds", "A worker's time on a job.", [
    "type",
    "outcome",
  ]);

  constructor() {
    // A series that first appears with its first event has no rate until its second.
    for (const stage of ["queue", "solver", "prm"]) this.stageSeconds.zero({ stage });
    for (const stage of ["solver", "prm"]) this.calls.set({ stage }, 0);
    for (const source of ["computed", "cached"]) this.prmTokens.inc({ source }, 0);
    for (const kind of ["prompt", "completion"]) this.solverTokens.inc({ kind }, 0);
  }

  /** The reason is the limit that was passed, or else the error's code. */
  countRefusal(error: StepwiseError): void {
    const reason = error instanceof LimitError ? `limit_${error.limit.replaceAll("-", "_")}` : error.code;
    this.refusals.inc({ reason });
  }

  /** Times a call to the solver or the PRM, which is in flight until it settles. */
  async time<T>(stage: "solver" | "prm", call: Promise<T>): Promise<T> {
    const stop = this.stageSeconds.startTimer({ stage });
    this.calls.inc({ stage });
    try {
      return await call;
    } finally {
      this.calls.dec({ stage });
      stop();
    }
  }

  /** A gauge that is read at each scrape, as a value for each set of labels. One that cannot be read is left out. */
  sample<Label extends string>(
    name: string,
    help: string,
    labels: readonly Label[],
    read: () => Promise<[Record<Label, string>, number][]>,
  ): void {
    new Gauge({
      ...this.#options(name, help, labels),
      async collect() {
        const series = await read().catch(() => []);
        this.reset();
        for (const [values, value] of series) this.set(values, value);
      },
    });
  }

  #counter<Label extends string>(name: string, help: string, labels: Label[]): Counter<Label> {
    return new Counter(this.#options(name, help, labels));
  }

  #gauge<Label extends string>(name: string, help: string, labels: Label[] = []): Gauge<Label> {
    return new Gauge(this.#options(name, help, labels));
  }

  #histogram<Label extends string>(name: string, help: string, labels: Label[]): Histogram<Label> {
    return new Histogram({ ...this.#options(name, help, labels), buckets: SECONDS });
  }

  #options<Label extends string>(name: string, help: string, labelNames: readonly Label[]) {
    return { name: `stepwise_${name}`, help, labelNames, registers: [this.registry] };
  }
}
