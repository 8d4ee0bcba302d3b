import { rm } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { isUnfinished, Run } from "../../core/run-schema.js";
import { entriesOf, readRecord, writeRecord } from "../storage/files.js";
import { isId } from "../storage/journal.js";
import { interruption } from "./states.js";

/** An unfinished run is saved this often, which also shows that its owner lives. */
export const SAVE_MS = 2_000;
const SILENCE_MS = 60_000;
const MOST_KEPT = 200;

const StoredRun = Run.extend({
  owner: z.object({ host: z.string(), pid: z.int().positive(), seen_at: z.string() }),
});
type Owner = z.infer<typeof StoredRun>["owner"];

/** A file for each run, of every process that shares the data folder. */
export class RunRecords {
  readonly #folder: string;

  constructor(dataDir: string) {
    this.#folder = join(dataDir, "runs");
  }

  save(run: Run): Promise<void> {
    const owner = { host: hostname(), pid: process.pid, seen_at: new Date().toISOString() };
    return writeRecord(join(this.#folder, `${run.id}.json`), { ...run, owner });
  }

  /** Oldest first. */
  async ids(): Promise<string[]> {
    const names = (await entriesOf(this.#folder)).filter((name) => name.endsWith(".json"));
    return names.map((name) => name.slice(0, -".json".length)).filter(isId);
  }

  /** For a run that this process is not working on. */
  async read(id: string): Promise<Run | undefined> {
    const stored = await readRecord(StoredRun, join(this.#folder, `${id}.json`));
    if (!stored) return undefined;
    const { owner, ...run } = stored;
    if (!isUnfinished(run) || isAlive(owner)) return run;
    return { ...run, ...interruption(run), finished_at: owner.seen_at };
  }

  async prune(): Promise<void> {
    for (const id of (await this.ids()).slice(0, -MOST_KEPT)) {
      await rm(join(this.#folder, `${id}.json`), { force: true });
    }
  }
}

function isAlive({ host, pid, seen_at }: Owner): boolean {
  if (Date.now() - Date.parse(seen_at) > SILENCE_MS) return false;
  if (host !== hostname()) return true;
  // A container's server has the same id in each of its lives.
  if (pid === process.pid) return false;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
