import { rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import pLimit from "p-limit";
import { StepwiseError } from "../../core/errors.js";
import { isUnfinished, type Run } from "../../core/run-schema.js";
import { excerpt } from "../../core/validate.js";
import { entriesOf } from "../storage/files.js";
import { isId } from "../storage/journal.js";
import { withLock } from "../storage/lock.js";
import { perform, type RunSetup } from "./perform.js";
import { RunRecords, SAVE_MS } from "./records.js";
import { failure, interruption, queuedRun, type RunPlan } from "./states.js";

/** One that runs, and the rest that wait. */
const MOST_UNFINISHED = 8;

interface Task {
  readonly run: Run;
  readonly stop: AbortController;
  /** Resolves once the run has ended and its end is saved, if it can be. */
  readonly done: Promise<void>;
}

/** Takes runs in order, and lets one go at a time among all the processes that share the data folder. */
export class RunSupervisor {
  readonly #setup: RunSetup;
  readonly #records: RunRecords;
  readonly #staging: string;
  readonly #lock: string;
  /** This process's runs, until their end is on disk. */
  readonly #tasks = new Map<string, Task>();
  readonly #inOrder = pLimit(1);
  readonly #closed = new AbortController();

  constructor(dataDir: string, setup: RunSetup) {
    this.#setup = setup;
    this.#records = new RunRecords(dataDir);
    this.#staging = resolve(dataDir, "staging");
    this.#lock = resolve(dataDir, "training");
  }

  /** Resolves once the run is on record. `run` is kept up to date, and is final when `done` resolves. */
  async submit(plan: RunPlan): Promise<Pick<Task, "run" | "done">> {
    if ([...this.#tasks.values()].filter(({ run }) => isUnfinished(run)).length >= MOST_UNFINISHED) {
      const message = `${MOST_UNFINISHED} runs are already running or queued. Wait for one to end, or cancel one.`;
      throw new StepwiseError("overloaded", message);
    }
    const run = queuedRun(plan);
    const stop = new AbortController();
    const saved = this.#records.save(run);
    const done = saved.then(
      () => this.#supervise(run, stop.signal),
      () => void this.#tasks.delete(run.id),
    );
    this.#tasks.set(run.id, { run, stop, done });
    await saved;
    return { run, done };
  }

  /** Newest first, without any whose record cannot be read. */
  async list(): Promise<Run[]> {
    const runs = await Promise.all(
      (await this.#records.ids()).map((id) => this.#find(id).catch(() => undefined)),
    );
    return runs.filter((run) => run !== undefined).reverse();
  }

  /** The first that `list` would give. */
  async latest(): Promise<Run | undefined> {
    for (const id of (await this.#records.ids()).reverse()) {
      const run = await this.#find(id).catch(() => undefined);
      if (run) return run;
    }
    return undefined;
  }

  async get(id: string): Promise<Run> {
    const known = this.#tasks.has(id) || (await this.#records.ids()).includes(id);
    const run = known ? await this.#find(id) : undefined;
    if (run) return run;
    const message = `There is no run \`${excerpt(id)}\`. GET /training/runs lists them.`;
    throw new StepwiseError("not_found", message, { param: "id" });
  }

  /** Resolves once the run has stopped. */
  async cancel(id: string): Promise<Run> {
    const task = this.#tasks.get(id);
    task?.stop.abort();
    await task?.done;
    const run = await this.get(id);
    if (run.status === "cancelled") return run;
    const message = isUnfinished(run)
      ? "Another process started this run. Cancel it there."
      : `The run has already ended: it is \`${run.status}\`. To undo a promotion, activate an older version.`;
    throw new StepwiseError("conflict", message, { param: "id" });
  }

  /** Removes what killed runs left behind. */
  async sweep(): Promise<void> {
    for (const id of (await entriesOf(this.#staging)).filter(isId)) {
      const run = await this.#find(id).catch(() => undefined);
      if (!run || !isUnfinished(run)) await rm(join(this.#staging, id), { recursive: true, force: true });
    }
  }

  async close(): Promise<void> {
    this.#closed.abort();
    await Promise.all([...this.#tasks.values()].map(({ done }) => done));
  }

  async #find(id: string): Promise<Run | undefined> {
    return this.#tasks.get(id)?.run ?? this.#records.read(id);
  }

  async #supervise(run: Run, cancelled: AbortSignal): Promise<void> {
    const saves = pLimit(1);
    const save = (state = run): Promise<boolean> =>
      saves(() =>
        this.#records.save(state).then(
          () => true,
          () => false,
        ),
      );
    // A record that cannot be saved does not stop the run: this process still answers for it.
    const update = async (changes: Partial<Run>): Promise<void> => {
      Object.assign(run, changes);
      await save();
    };
    const heartbeat = setInterval(() => saves.activeCount === 0 && save(), SAVE_MS);

    const signal = AbortSignal.any([cancelled, this.#closed.signal]);
    const ending = await this.#takeTurn(run, update, signal).catch((error): Partial<Run> => {
      if (cancelled.aborted) return { status: "cancelled", reason: "The run was cancelled." };
      return signal.aborted ? interruption(run) : failure(error);
    });
    clearInterval(heartbeat);
    const ended = { ...run, ...ending, finished_at: new Date().toISOString() };
    // Saved before it shows, so that no restart can take back an end that someone has seen.
    const onDisk = await save(ended);
    Object.assign(run, ended);
    if (onDisk) this.#tasks.delete(run.id);
    this.#setup.onEnd?.(run);
  }

  #takeTurn(
    run: Run,
    update: (changes: Partial<Run>) => Promise<void>,
    signal: AbortSignal,
  ): Promise<Partial<Run>> {
    const staging = join(this.#staging, run.id);
    const onWait = (): void =>
      this.#setup.onProgress(run, { notice: "Waiting for another process's run to end." });
    const attempt = async (held: AbortSignal): Promise<Partial<Run>> => {
      await update({ status: "running", phase: "preparing", started_at: new Date().toISOString() });
      await Promise.all([this.sweep(), this.#records.prune()]);
      return perform({ run, staging, update }, this.#setup, held).finally(() =>
        rm(staging, { recursive: true, force: true }).catch(() => {}),
      );
    };
    return new Promise((resolve, reject) => {
      // A run that is still in line has nothing to wind up, and must not wait for its turn to end.
      const leave = (): void => reject(signal.reason);
      if (signal.aborted) return leave();
      signal.addEventListener("abort", leave);
      this.#inOrder(() => {
        signal.removeEventListener("abort", leave);
        return withLock(this.#lock, signal, attempt, onWait);
      }).then(resolve, reject);
    });
  }
}
