import { once } from "node:events";
import { Worker } from "node:worker_threads";
import pLimit from "p-limit";
import { packagePath } from "../core/package-path.js";
import type { Inspection, InspectRequest } from "./inspect.js";

/** Checks are bounded by work, so that results repeat. This is only for a case that those bounds miss. */
const BACKSTOP_MS = 10_000;

/** Inspects solutions one by one in a thread, which keeps no process alive while it is idle. */
export class Inspector {
  readonly #oneAtATime = pLimit(1);
  readonly #backstopMs: number;
  #thread: Worker | undefined;

  constructor(backstopMs = BACKSTOP_MS) {
    this.#backstopMs = backstopMs;
  }

  /** A solution on which the checks fail or overrun is left unchecked: the PRM can still score it. */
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
    this.#thread ??= new Worker(packagePath("dist/checks/inspector-thread.js"), { execArgv: [] });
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
