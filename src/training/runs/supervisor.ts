import { rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { StepwiseError } from "../../core/errors.js";
import { refuseNewer } from "../../core/format.js";
import { isUnfinished, type Run } from "../../core/run-schema.js";
import { entriesOf } from "../../core/storage/files.js";
import { withLock } from "../../core/storage/lock.js";
import { excerpt } from "../../core/validate.js";
import { isId } from "../../data/journal.js";
import { perform, type RunSetup } from "./perform.js";
import { RunRecords, SAVE_MS } from "./records.js";
import { failure, interruption, queuedRun, type RunPlan } from "./states.js";

/** One that runs, and the rest that wait. */
const MOST_UNFINISHED = 8;
/** How long another process gets to stop its run, and how often we look. */
const CANCEL_MS = 15_000;
const LOOK_MS = 100;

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
  readonly #triggerLock: string;
  /** This process's runs, until their end is on disk. */
  readonly #tasks = new Map<string, Task>();
  readonly #inOrder = pLimit(1);
  readonly #closed = new AbortController();

  constructor(dataDir: string, setup: RunSetup) {
    this.#setup = setup;
    this.#records = new RunRecords(dataDir);
    this.#staging = resolve(dataDir, "staging");
    this.#lock = resolve(dataDir, "training");
    this.#triggerLock = resolve(dataDir, "triggers");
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
      () => this.#supervise(run, stop),
      () => void this.#tasks.delete(run.id),
    );
    this.#tasks.set(run.id, { run, stop, done });
    await saved;
    return { run, done };
  }

  /**
   * Submits a run if none is unfinished and `isDue` says so, given all runs, newest first. Every replica has the
   * same triggers, so they decide in turn, and each sees what the last one started.
   */
  submitIfDue(plan: RunPlan, isDue: (runs: Run[]) => boolean | Promise<boolean>): Promise<void> {
    return withLock(this.#triggerLock, this.#closed.signal, async () => {
      const runs = await this.list();
      if (!runs.some(isUnfinished) && (await isDue(runs))) await this.submit(plan);
    });
  }

  /** Newest first, without any whose record is damaged. */
  async list(): Promise<Run[]> {
    const runs = await Promise.all(
      (await this.#records.ids()).map((id) => this.#find(id).catch(refuseNewer)),
    );
    return runs.filter((run) => run !== undefined).reverse();
  }

  /** The first that `list` would give. */
  async latest(): Promise<Run | undefined> {
    for (const id of (await this.#records.ids()).reverse()) {
      const run = await this.#find(id).catch(refuseNewer);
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

  /** Resolves once the run has stopped, whichever process has it. */
  async cancel(id: string): Promise<Run> {
    const task = this.#tasks.get(id);
    task?.stop.abort();
    await (task?.done ?? this.#cancelElsewhere(id));
    const run = await this.get(id);
    if (run.status === "cancelled") return run;
    const message = isUnfinished(run)
      ? "The process that has this run has not answered. The run stops when it does, and fails if that process is gone. Look again in a minute."
      : `The run has already ended: it is \`${run.status}\`. To undo a promotion, activate an older version.`;
    throw new StepwiseError("conflict", message, { param: "id" });
  }

  /** Removes what killed runs left behind. */
  async sweep(): Promise<void> {
    for (const id of (await entriesOf(this.#staging)).filter(isId)) {
      // A record that cannot be read may be that of a later release's run, which is still going.
      const inUse = await this.#find(id).then(
        (run) => run !== undefined && isUnfinished(run),
        () => true,
      );
      if (!inUse) await rm(join(this.#staging, id), { recursive: true, force: true });
    }
  }

  async close(): Promise<void> {
    this.#closed.abort();
    await Promise.all([...this.#tasks.values()].map(({ done }) => done));
  }

  async #find(id: string): Promise<Run | undefined> {
    return this.#tasks.get(id)?.run ?? this.#records.read(id);
  }

  async #cancelElsewhere(id: string): Promise<void> {
    if (!isUnfinished(await this.get(id))) return;
    await this.#records.askToCancel(id);
    const patience = AbortSignal.timeout(CANCEL_MS);
    while (!patience.aborted && isUnfinished(await this.get(id))) await sleep(LOOK_MS);
  }

  async #supervise(run: Run, stop: AbortController): Promise<void> {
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
    const heartbeat = setInterval(async () => {
      if (saves.activeCount === 0) void save();
      if (await this.#records.isAskedToCancel(run.id)) stop.abort();
    }, SAVE_MS);

    const signal = AbortSignal.any([stop.signal, this.#closed.signal]);
    const ending = await this.#takeTurn(run, update, signal).catch((error): Partial<Run> => {
      if (stop.signal.aborted) return { status: "cancelled", reason: "The run was cancelled." };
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
