import { join } from "node:path";
import { z } from "zod";
import { readRecord, writeRecord } from "../../core/storage/files.js";
import { withLock } from "../../core/storage/lock.js";
import { Manifest } from "../../prm/manifest.js";

const Active = z.object({
  version: Manifest.shape.version,
  /** What was live before, and so what to serve if `version` is damaged. */
  previous: Manifest.shape.version,
  activated_at: z.string(),
});
export type Active = z.infer<typeof Active>;

/** Which version is live, for every process that shares the data folder. */
export class Pointer {
  readonly #file: string;

  constructor(folder: string) {
    this.#file = join(folder, "active.json");
  }

  read(): Promise<Active | undefined> {
    return readRecord(Active, this.#file);
  }

  write(version: string, previous: string): Promise<void> {
    return writeRecord(this.#file, { version, previous, activated_at: new Date().toISOString() });
  }

  /** Nobody else moves the pointer, or prunes, while `use` runs. */
  locked<T>(use: () => Promise<T>): Promise<T> {
    return withLock(this.#file, new AbortController().signal, use);
  }
}
