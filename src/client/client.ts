import type { StepwiseClientError } from "./error.js";
import {
  type CallOptions,
  type ClientOptions,
  type Failure,
  type SubmitOptions,
  Transport,
  toError,
} from "./transport.js";
import type {
  FeedbackReceipt,
  FeedbackRequest,
  Job,
  JobRequest,
  JobType,
  PrmInfo,
  PrmVersion,
  Run,
  RunRequest,
  RunSummary,
  ServerInfo,
  SolveEvent,
  SolveRequest,
  SolveResult,
  Verification,
  VerifyRequest,
} from "./types.js";

const part = encodeURIComponent;

/** Calls a Stepwise server. Methods are named as openapi.yaml names the operations. It never retries. */
export class StepwiseClient {
  readonly #http: Transport;

  constructor(options: ClientOptions = {}) {
    this.#http = new Transport(options);
  }

  verify(request: VerifyRequest, options?: CallOptions): Promise<Verification> {
    return this.#http.json("POST", "/verify", request, options);
  }

  /** One outcome for each item, in order. A bad item has an error in its place. */
  async verifyBatch(
    items: readonly VerifyRequest[],
    options?: CallOptions,
  ): Promise<(Verification | StepwiseClientError)[]> {
    type Reply = { results: (Verification | Failure)[] };
    const { results } = await this.#http.json<Reply>("POST", "/verify/batch", { items }, options);
    return results.map((result) => ("error" in result ? toError(result, null) : result));
  }

  /** It streams underneath, as `fetch` gives up on a reply that is silent for five minutes. */
  async solve(request: SolveRequest, options?: CallOptions): Promise<SolveResult> {
    const resultOnly = { ...options, prefer: "return=minimal" };
    let last: SolveEvent | undefined;
    for await (last of this.solveStream(request, resultOnly));
    return last?.data as SolveResult;
  }

  /** Leaving the loop early stops the search. */
  solveStream(request: SolveRequest, options?: CallOptions): AsyncGenerator<SolveEvent> {
    const events = this.#http.events("/solve", { ...request, stream: true }, "result", options);
    return events as AsyncGenerator<SolveEvent>;
  }

  submitJob<Type extends JobType>(
    job: JobRequest<Type> & { type: Type },
    options?: SubmitOptions,
  ): Promise<Job<Type>> {
    return this.#http.json("POST", "/jobs", job, options);
  }

  getJob<Type extends JobType = JobType>(id: string, options?: CallOptions): Promise<Job<Type>> {
    return this.#http.json("GET", `/jobs/${part(id)}`, undefined, options);
  }

  cancelJob(id: string, options?: CallOptions): Promise<Job> {
    return this.#http.json("DELETE", `/jobs/${part(id)}`, undefined, options);
  }

  sendFeedback(feedback: FeedbackRequest, options?: CallOptions): Promise<FeedbackReceipt> {
    return this.#http.json("POST", "/feedback", feedback, options);
  }

  async listPrms(options?: CallOptions): Promise<PrmInfo[]> {
    return (await this.#http.json<{ prms: PrmInfo[] }>("GET", "/prms", undefined, options)).prms;
  }

  activateVersion(prm: string, version: string, options?: CallOptions): Promise<PrmInfo> {
    return this.#http.json("POST", `/prms/${part(prm)}/activate`, { version }, options);
  }

  keepVersion(prm: string, version: string, keep: boolean, options?: CallOptions): Promise<PrmVersion> {
    return this.#http.json("PATCH", `/prms/${part(prm)}/versions/${part(version)}`, { keep }, options);
  }

  startRun(request: RunRequest = {}, options?: CallOptions): Promise<Run> {
    return this.#http.json("POST", "/training/runs", request, options);
  }

  async listRuns(options?: CallOptions): Promise<RunSummary[]> {
    return (await this.#http.json<{ runs: RunSummary[] }>("GET", "/training/runs", undefined, options)).runs;
  }

  getRun(id: string, options?: CallOptions): Promise<Run> {
    return this.#http.json("GET", `/training/runs/${part(id)}`, undefined, options);
  }

  cancelRun(id: string, options?: CallOptions): Promise<Run> {
    return this.#http.json("DELETE", `/training/runs/${part(id)}`, undefined, options);
  }

  info(options?: CallOptions): Promise<ServerInfo> {
    return this.#http.json("GET", "/info", undefined, options);
  }

  health(options?: CallOptions): Promise<{ status: "ok" }> {
    return this.#http.json("GET", "/health", undefined, options);
  }

  ready(options?: CallOptions): Promise<{ status: "ready"; prm: string; device: string }> {
    return this.#http.json("GET", "/ready", undefined, options);
  }
}
