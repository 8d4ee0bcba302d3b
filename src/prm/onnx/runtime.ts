import { join } from "node:path";
import { StepwiseError } from "../../core/errors.js";
import { sigmoid, sum } from "../../core/numbers.js";
import { Encoder } from "../encoder.js";
import { type Manifest, prmId, readManifest } from "../manifest.js";
import type { ScoreRequest, StepScores } from "../scorer.js";
import { Graph } from "./graph.js";
import { toPieces } from "./piece.js";
import { PrefixCache } from "./prefix-cache.js";
import type { Loaded, RuntimeOptions } from "./protocol.js";
import { Scheduler } from "./scheduler.js";
import { openSession } from "./session.js";

/** Text in, scores out. It blocks its thread, so it runs only inside the inference process. */
export class Runtime {
  readonly loaded: Loaded;
  readonly #encoder: Encoder;
  readonly #scheduler: Scheduler;

  static async load({ folder, device, threads, cacheBytes }: RuntimeOptions): Promise<Runtime> {
    const manifest = await readManifest(folder);
    const encoder = await Encoder.load(join(folder, "tokenizer.json"), manifest.template);
    const { session, ...placement } = await openSession(join(folder, "model.onnx"), device, threads);
    const graph = await Graph.checked(session, manifest, folder);
    const scheduler = new Scheduler((pack) => graph.run(pack), new PrefixCache(cacheBytes));
    return new Runtime({ manifest, ...placement }, encoder, scheduler);
  }

  private constructor(loaded: Loaded, encoder: Encoder, scheduler: Scheduler) {
    this.loaded = loaded;
    this.#encoder = encoder;
    this.#scheduler = scheduler;
  }

  async score(request: ScoreRequest, signal: AbortSignal): Promise<StepScores> {
    const { manifest } = this.loaded;
    const problem = this.#encoder.problem(request.problem);
    const { asSent = [] } = request;
    if (problem.length + this.#encoder.mostTokens(asSent) > manifest.context_length)
      checkFit([problem, ...this.#encoder.steps(asSent)], manifest);
    const steps = this.#encoder.steps(request.steps);
    checkFit([problem, ...steps], manifest);
    const { logits, usage } = await this.#scheduler.score(toPieces(prmId(manifest), problem, steps), signal);
    return { scores: logits.map(sigmoid), usage };
  }
}

function checkFit(segments: readonly number[][], { name, context_length }: Manifest): void {
  const tokens = sum(segments.map((ids) => ids.length));
  if (tokens <= context_length) return;
  throw new StepwiseError(
    "context_exceeded",
    `The problem and its steps take ${tokens} tokens, and ${name} reads at most ${context_length}. ` +
      "Send fewer steps, or use a PRM with a longer context.",
  );
}
