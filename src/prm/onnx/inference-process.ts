import { type ChildProcess, fork } from "node:child_process";
import { StepwiseError } from "../../core/errors.js";
import { packagePath } from "../../core/package-path.js";
import type { Call, Command, Reply, Result } from "./protocol.js";

interface Waiter {
  readonly resolve: (result: never) => void;
  readonly reject: (reason: unknown) => void;
}

/**
 * One life of the child process that runs the graph. onnxruntime blocks the thread that calls it, and a
 * native crash in a worker thread would take the server with it.
 */
export class InferenceProcess {
  readonly #child: ChildProcess;
  readonly #waiters = new Map<number, Waiter>();
  readonly #ended: Promise<void>;
  #outbox: Command[] = [];
  #nextId = 0;
  #death: StepwiseError | undefined;

  constructor() {
    this.#child = fork(packagePath("dist/prm/onnx/inference-main.js"), {
      // onnxruntime reports to Microsoft unless it is told not to before it loads.
      env: { ...process.env, ORT_DISABLE_TELEMETRY: "1" },
      execArgv: [],
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    this.#child.on("message", (reply: Reply) => {
      const waiter = this.#waiters.get(reply.id);
      if ("error" in reply) waiter?.reject(new StepwiseError(reply.error.code, reply.error.message));
      else waiter?.resolve(reply.result as never);
    });
    this.#ended = new Promise<string>((resolve) => {
      this.#child.on("error", (error) => resolve(error.message));
      this.#child.once("exit", (code, signal) => resolve(signal ?? `exit code ${code}`));
    }).then((reason) => {
      const message = `The PRM's process ended (${reason}). Send the request again: a new one will start.`;
      this.#death = new StepwiseError("prm_unavailable", message);
      for (const waiter of this.#waiters.values()) waiter.reject(this.#death);
    });
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  get alive(): boolean {
    return this.#death === undefined;
  }

  async call<C extends Call>(call: C, signal?: AbortSignal): Promise<Result<C>> {
    signal?.throwIfAborted();
    if (this.#death) throw this.#death;
    const id = this.#nextId++;
    const cancel = (): void => {
      this.#send({ id, cancel: true });
      this.#waiters.get(id)?.reject(signal?.reason);
    };
    // A signal of its own keeps hundreds of calls from piling listeners on the one that a search shares.
    const own = AbortSignal.any(signal ? [signal] : []);
    own.addEventListener("abort", cancel);
    try {
      return await new Promise<Result<C>>((resolve, reject) => {
        this.#waiters.set(id, { resolve, reject });
        this.#send({ id, ...call });
      });
    } finally {
      this.#waiters.delete(id);
      own.removeEventListener("abort", cancel);
    }
  }

  /** It holds nothing but a cache, so there is nothing to wait for. */
  async kill(): Promise<void> {
    this.#child.kill("SIGKILL");
    await this.#ended;
  }

  #send(command: Command): void {
    if (this.#outbox.push(command) > 1) return;
    setImmediate(() => {
      // A failed send means that the child has ended, which its waiters are told.
      this.#child.send(this.#outbox, () => {});
      this.#outbox = [];
    });
  }
}
