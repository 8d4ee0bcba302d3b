import { rm } from "node:fs/promises";
import { join } from "node:path";
import { isUnfinished, Run } from "../../core/run-schema.js";
import { entriesOf, isNewer, readRecord, writeRecord } from "../../core/storage/files.js";
import { isId } from "../../data/journal.js";
import { isAlive, Owner, thisOwner } from "./owner.js";
import { interruption } from "./states.js";

/** An unfinished run is saved this often, which also shows that its owner lives. */
export const SAVE_MS = 2_000;
const MOST_KEPT = 200;

const StoredRun = Run.extend({ owner: Owner });

/** A file for each run, of every process that shares the data folder. */
export class RunRecords {
  readonly #folder: string;

  constructor(dataDir: string) {
    this.#folder = join(dataDir, "runs");
  }

  save(run: Run): Promise<void> {
    return writeRecord(this.#fileOf(run.id), { ...run, owner: thisOwner() });
  }

  /** Oldest first. */
  async ids(): Promise<string[]> {
    const names = (await entriesOf(this.#folder)).filter((name) => name.endsWith(".json"));
    return names.map((name) => name.slice(0, -".json".length)).filter(isId);
  }

  /** For a run that this process is not working on. */
  async read(id: string): Promise<Run | undefined> {
    const stored = await readRecord(StoredRun, this.#fileOf(id));
    if (!stored) return undefined;
    const { owner, ...run } = stored;
    if (!isUnfinished(run) || (await isAlive(owner, this.#fileOf(id)))) return run;
    return { ...run, ...interruption(run), finished_at: owner.seen_at };
  }

  /** Only a run's owner writes its record, so any other process asks by a file beside it. */
  askToCancel(id: string): Promise<void> {
    return writeRecord(this.#fileOf(id, "cancel"), {});
  }

  async isAskedToCancel(id: string): Promise<boolean> {
    return (await entriesOf(this.#folder).catch((): string[] => [])).includes(`${id}.cancel`);
  }

  async prune(): Promise<void> {
    for (const id of (await this.ids()).slice(0, -MOST_KEPT)) {
      if (await isNewer(this.#fileOf(id))) continue;
      for (const ending of ["cancel", "json"]) await rm(this.#fileOf(id, ending), { force: true });
    }
  }

  #fileOf(id: string, ending = "json"): string {
    return join(this.#folder, `${id}.${ending}`);
  }
}
