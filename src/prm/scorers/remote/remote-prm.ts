import { createHash } from "node:crypto";
import { hasCode, StepwiseError } from "../../../core/errors.js";
import type { PrmInfo } from "../../../core/prm-schema.js";
import { excerpt } from "../../../core/validate.js";
import type { Verifier } from "../../../core/verifier.js";
import type { Aggregate } from "../../../core/verify-schema.js";
import { Endpoint } from "../../../solver/openai/endpoint.js";
import { flagsAsFields, statusOf } from "../../../solver/openai/failures.js";
import { OpenAiSolver } from "../../../solver/openai/openai-solver.js";
import type { Lease, NamedPrm } from "../../registry.js";
import type { Scorer } from "../../scorer.js";
import { StepVerifier } from "../../step-verifier.js";
import { judgeScores } from "../judge/scores.js";
import { poolingScores } from "./pooling.js";
import { DEFAULT_CONCURRENCY, RETRIES, type RemotePrmOptions, ROLE, TIMEOUT_MS } from "./settings.js";

/** A PRM that another server runs, under our exact checks. Nothing is called until the first request. */
export class RemotePrm implements NamedPrm {
  readonly name: string;
  readonly threshold: number;
  readonly aggregate: Aggregate;
  readonly verifier: Verifier;
  readonly #version: string;
  readonly #options: RemotePrmOptions;
  readonly #endpoint: Endpoint;

  constructor(name: string, options: RemotePrmOptions) {
    const { kind, url, key, model, concurrency = DEFAULT_CONCURRENCY } = options;
    const { threshold = 0.5, aggregate = "min", template, votes, maxTokens, critique } = options;
    this.name = name;
    this.threshold = threshold;
    this.aggregate = aggregate;
    this.#options = options;
    this.#endpoint = new Endpoint(url, key, TIMEOUT_MS, ROLE);
    // Saved results and pinned requests go by the version, so it follows all that moves a score, and not the address.
    const setUp = [kind, model, threshold, aggregate, template, votes, maxTokens, critique];
    this.#version = createHash("sha256").update(JSON.stringify(setUp)).digest("hex").slice(0, 12);

    const llm = { url, key, model, concurrency, retries: RETRIES, timeoutMs: TIMEOUT_MS, role: ROLE };
    const scores =
      kind === "vllm"
        ? poolingScores(options)
        : judgeScores(new OpenAiSolver({ ...llm, dialect: "openai" }), { ...options, kind });
    const score: Scorer["score"] = (request, signal) =>
      scores(request, signal).catch((error) => {
        if (!hasCode(error, "solver_unavailable")) throw error;
        throw new StepwiseError("prm_unavailable", flagsAsFields(error.message, ROLE, `prms.${name}`));
      });
    this.verifier = new StepVerifier({ id: `${name}@${this.#version}`, threshold, aggregate, score });
  }

  async lease(version = this.#version): Promise<Lease> {
    if (version === this.#version) return { verifier: this.verifier, release: () => {} };
    const message = `${this.name} has no version \`${excerpt(version)}\`. It runs elsewhere, as ${this.verifier.id}.`;
    throw new StepwiseError("not_found", message, { param: "prm" });
  }

  /** Whether its server answers. Anyone may ask, so the reply gives no address. */
  async ready(): Promise<{ prm: string; device: string }> {
    await this.#endpoint.models().catch((error) => {
      // Some gateways list no models.
      if ([404, 405].includes(statusOf(error) ?? 0)) return;
      const message = `The server of ${this.name} is down, or refuses us. Check it, and \`prms.${this.name}\`.`;
      throw new StepwiseError("prm_unavailable", message);
    });
    return { prm: this.verifier.id, device: "remote" };
  }

  async describe(): Promise<PrmInfo> {
    const { kind, model } = this.#options;
    const versions = [{ version: this.#version, active: true, configured: true, keep: true }];
    return { name: this.name, active: this.#version, remote: { kind, model }, versions };
  }
}
