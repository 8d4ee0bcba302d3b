import { StepwiseError } from "../../core/errors.js";
import type { Aggregate } from "../../core/verify-schema.js";
import type { EvidenceHead } from "../evidence-head.js";
import { prmId } from "../manifest.js";
import type { ScoreRequest, Scorer, StepScores } from "../scorer.js";
import { InferenceProcess } from "./inference-process.js";
import type { Loaded, RuntimeOptions } from "./protocol.js";

/** A model folder, served from a child process that is replaced if it dies. */
export class OnnxScorer implements Scorer {
  readonly id: string;
  readonly threshold: number;
  readonly aggregate: Aggregate;
  readonly evidenceHead: EvidenceHead | undefined;
  readonly plain: boolean;
  readonly loaded: Loaded;
  readonly #options: RuntimeOptions;
  #process: InferenceProcess;
  #restart: Promise<void> | undefined;
  #closed = false;

  static async start(options: RuntimeOptions): Promise<OnnxScorer> {
    const child = new InferenceProcess();
    return new OnnxScorer(options, child, await load(child, options));
  }

  private constructor(options: RuntimeOptions, child: InferenceProcess, loaded: Loaded) {
    this.id = prmId(loaded.manifest);
    this.threshold = loaded.manifest.threshold;
    this.aggregate = loaded.manifest.aggregate;
    this.evidenceHead = loaded.manifest.evidence;
    this.plain = loaded.manifest.plain ?? false;
    this.loaded = loaded;
    this.#options = options;
    this.#process = child;
  }

  get pid(): number | undefined {
    return this.#process.pid;
  }

  async score(request: ScoreRequest, signal: AbortSignal): Promise<StepScores> {
    await this.ready();
    return this.#process.call({ score: request }, signal);
  }

  /** Resolves once the model can score, and rejects if its process cannot be started again. */
  async ready(): Promise<void> {
    if (this.#closed)
      throw new StepwiseError("prm_unavailable", "The PRM is shutting down. Try another server.");
    if (!this.#process.alive) {
      this.#restart ??= this.#replaceProcess().finally(() => {
        this.#restart = undefined;
      });
    }
    await this.#restart;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#process.kill();
  }

  async #replaceProcess(): Promise<void> {
    this.#process = new InferenceProcess();
    const { manifest } = await load(this.#process, this.#options).catch((cause: StepwiseError) => {
      throw new StepwiseError("prm_unavailable", cause.message, { cause });
    });
    if (prmId(manifest) === this.id) return;
    await this.#process.kill();
    throw new StepwiseError(
      "prm_unavailable",
      `The folder of ${this.id} now holds another model. Restart the server.`,
    );
  }
}

async function load(child: InferenceProcess, options: RuntimeOptions): Promise<Loaded> {
  try {
    return await child.call({ load: options });
  } catch (error) {
    await child.kill();
    throw error;
  }
}
