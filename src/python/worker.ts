import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { StepwiseError } from "../core/errors.js";
import { packagePath } from "../core/package-path.js";
import { ensurePython, type PythonOptions } from "./environment.js";
import type { Verbs } from "./verbs.js";

const STDERR_KEPT = 4_000;

/** The Python trainer, as a child process that answers one JSON line with another. One call at a time. */
export class TrainerWorker {
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #replies: AsyncIterator<string>;
  readonly #closed: Promise<unknown>;
  #stderr = "";

  constructor(python: string) {
    this.#child = spawn(python, ["-B", "-m", "stepwise_trainer"], {
      cwd: packagePath("trainer"),
      // OpenMP's threads spin while they wait, which makes training many times slower on cores that are shared.
      env: { OMP_WAIT_POLICY: "PASSIVE", ...process.env },
    });
    this.#closed = once(this.#child, "close").catch((error: Error) => this.#record(error.message));
    this.#child.stderr.setEncoding("utf8").on("data", (text: string) => this.#record(text));
    // A write to a dead worker is reported by the call, which finds no reply.
    this.#child.stdin.on("error", () => {});
    this.#replies = createInterface({ input: this.#child.stdout })[Symbol.asyncIterator]();
  }

  /** An abort ends the worker, as a verb cannot be interrupted. */
  async call<Verb extends keyof Verbs>(
    verb: Verb,
    request: Parameters<Verbs[Verb]>[0],
    signal: AbortSignal,
  ): Promise<ReturnType<Verbs[Verb]>> {
    signal.throwIfAborted();
    const kill = () => this.#child.kill("SIGKILL");
    signal.addEventListener("abort", kill);
    this.#child.stdin.write(`${JSON.stringify({ verb, ...request })}\n`);
    const line = await this.#replies.next().finally(() => signal.removeEventListener("abort", kill));
    signal.throwIfAborted();

    if (line.done) {
      await this.#closed;
      const cause =
        this.#stderr.trim() || "It said nothing; the system may have ended it for lack of memory.";
      throw new StepwiseError("trainer_failed", `The trainer stopped during \`${verb}\`. ${cause}`);
    }
    const reply = JSON.parse(line.value) as { result: ReturnType<Verbs[Verb]> } | { error: string };
    if ("error" in reply)
      throw new StepwiseError("trainer_failed", `The trainer failed at \`${verb}\`: ${reply.error}`);
    return reply.result;
  }

  async close(): Promise<void> {
    this.#child.stdin.end();
    await this.#closed;
  }

  #record(text: string): void {
    this.#stderr = (this.#stderr + text).slice(-STDERR_KEPT);
  }
}

export interface WorkerOptions extends Pick<PythonOptions, "cacheDir" | "notify"> {
  /** One that is already running, which is left open. */
  readonly worker?: TrainerWorker;
}

export async function withWorker<T>(
  { worker: given, cacheDir, notify }: WorkerOptions,
  signal: AbortSignal,
  work: (worker: TrainerWorker) => Promise<T>,
): Promise<T> {
  if (given) return work(given);
  const worker = new TrainerWorker(await ensurePython({ cacheDir, notify, signal }));
  return work(worker).finally(() => worker.close());
}
