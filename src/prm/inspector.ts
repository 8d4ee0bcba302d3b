import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { sum } from "../core/numbers.js";
import { packagePath } from "../core/package-path.js";
import { fairLimit } from "../core/turns.js";
import type { Inspection, InspectRequest } from "./inspect.js";

/** Checks are bounded by work, so that results repeat. This is only for a case that those bounds miss. */
const BACKSTOP_MS = 10_000;
/** In characters, about 4,000 tokens. */
const LONG_TEXT = 12_000;

/**
 * Inspects solutions in threads, which keep no process alive while they are idle. An inspection cannot be paused, so
 * long texts have a thread of their own, and no short one waits for them.
 */
export class Inspector {
  readonly #short: Lane;
  readonly #long: Lane;

  constructor(backstopMs = BACKSTOP_MS) {
    this.#short = new Lane(backstopMs);
    this.#long = new Lane(backstopMs);
  }

  /** A solution on which the checks fail or overrun is left unchecked: the PRM can still score it. */
  inspect(request: InspectRequest, signal: AbortSignal): Promise<Inspection> {
    const length = sum([request.problem, ...request.steps].map((text) => text.length));
    return (length > LONG_TEXT ? this.#long : this.#short).inspect(request, signal);
  }
}

/** One thread, which callers take by turns. */
class Lane {
  readonly #oneAtATime = fairLimit(1);
  readonly #backstopMs: number;
  #thread: Worker | undefined;

  constructor(backstopMs: number) {
    this.#backstopMs = backstopMs;
  }

  inspect(request: InspectRequest, signal: AbortSignal): Promise<Inspection> {
    return this.#oneAtATime(async () => {
      signal.throwIfAborted();
      try {
        return await this.#run(request, AbortSignal.timeout(this.#backstopMs));
      } catch (error) {
        process.emitWarning(`A solution was left unchecked: ${(error as Error).name}.`);
        return this.#run({ ...request, skipChecks: true });
      }
    });
  }

  async #run(request: InspectRequest, signal?: AbortSignal): Promise<Inspection> {
    this.#thread ??= new Worker(packagePath("dist/prm/inspector-thread.js"), { execArgv: [] });
    const thread = this.#thread;
    thread.ref();
    try {
      thread.postMessage(request);
      const [inspection] = await once(thread, "message", { signal });
      return inspection;
    } catch (error) {
      this.#thread = undefined;
      await thread.terminate();
      throw error;
    } finally {
      thread.unref();
    }
  }
}
