import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { ageOf } from "../../core/storage/clock.js";
import {
  cannotStore,
  entriesOf,
  isNewer,
  requireOurs,
  syncFolder,
  writeRecord,
} from "../../core/storage/files.js";

const RENEW_MS = 15_000;
/** A hold whose process was killed lapses after this long. */
const LAPSE_MS = 120_000;

/** What saves a version from pruning. Each mark is a file, so that processes never overwrite each other's. */
export class Marks {
  readonly #keep: string;
  readonly #holds: string;

  constructor(folder: string) {
    this.#keep = join(folder, "keep");
    this.#holds = join(folder, "in-use");
  }

  async kept(): Promise<Set<string>> {
    const names = (await entriesOf(this.#keep)).filter((name) => name.endsWith(".json"));
    return new Set(names.map((name) => name.slice(0, -".json".length)));
  }

  async setKeep(version: string, keep: boolean): Promise<void> {
    const file = join(this.#keep, `${version}.json`);
    if (keep) return writeRecord(file, { keep });
    if (!(await this.kept()).has(version)) return;
    await requireOurs(file);
    await rm(file, { force: true })
      .then(() => syncFolder(this.#keep))
      .catch((cause) => Promise.reject(cannotStore(cause)));
  }

  /** Says that a version is in use, until the result is called. A full or read-only disk is no reason not to serve. */
  async hold(version: string): Promise<() => Promise<void>> {
    const file = join(this.#holds, `${version}@${randomUUID()}.json`);
    const write = (): Promise<void> => writeRecord(file, { pid: process.pid }).catch(() => {});
    await write();
    const renewal = setInterval(write, RENEW_MS).unref();
    return async () => {
      clearInterval(renewal);
      await rm(file, { force: true }).catch(() => {});
    };
  }

  async held(): Promise<Set<string>> {
    const versions = new Set<string>();
    for (const name of await entriesOf(this.#holds)) {
      const file = join(this.#holds, name);
      if ((await ageOf(file)) < LAPSE_MS || (await isNewer(file))) versions.add(name.split("@")[0] as string);
      else await rm(file, { force: true });
    }
    return versions;
  }
}
