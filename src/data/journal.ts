import { randomBytes } from "node:crypto";
import { open, readFile, rm, stat, truncate } from "node:fs/promises";
import { join } from "node:path";
import pLimit from "p-limit";
import {
  cannotStore,
  checkFormat,
  DATA_FORMAT,
  entriesOf,
  isMissing,
  makeFolder,
  syncFolder,
} from "../core/storage/files.js";
import type { Row } from "./rows.js";

/** Small files let a reader skip most of a long journal, and an operator delete its old parts. */
const FILE_BYTES = 4 * 2 ** 20;

export interface Entry {
  readonly id: string;
  readonly created_at: string;
}

interface Written {
  readonly path: string;
  readonly bytes: number;
}

/** Sorts by time, and differs between processes. */
export function newId(): string {
  return `${new Date().toISOString().replace(/\D/g, "")}-${randomBytes(4).toString("hex")}`;
}

/** A data folder may be one that holds its owner's files too, and those are never ours to remove. */
export function isId(name: string): boolean {
  return /^\d{17}-[\da-f]{8}$/.test(name);
}

/**
 * A folder of JSON Lines files that only grow. Each process writes files of its own, so rows never interleave,
 * and no row ever follows a line that a crash tore.
 */
export class Journal {
  readonly #folder: string;
  readonly #oneAtATime = pLimit(1);
  #file: Written | undefined;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** How many rows wait to be written. */
  get backlog(): number {
    return this.#oneAtATime.pendingCount;
  }

  /** Resolves once the row would survive a power cut. */
  append(row: object): Promise<Entry> {
    return this.#oneAtATime(async () => {
      const entry = { id: newId(), created_at: new Date().toISOString() };
      const line = Buffer.from(`${JSON.stringify({ format: DATA_FORMAT, ...entry, ...row })}\n`);
      const last = this.#file;
      // Whatever a failure leaves, no row is written after it.
      this.#file = undefined;
      const file = last && (await isAsLeft(last)) ? last.path : join(this.#folder, `${entry.id}.jsonl`);
      try {
        await makeFolder(this.#folder);
        const bytes = await appendWhole(file, line);
        await syncFolder(this.#folder);
        if (bytes < FILE_BYTES) this.#file = { path: file, bytes };
      } catch (cause) {
        throw cannotStore(cause);
      }
      return entry;
    });
  }

  /**
   * The lines of every file that has changed since `since`, an ISO time. One that is not JSON has no `value`. A
   * torn last line was never acknowledged, and is passed over.
   */
  async *rows(since = ""): AsyncGenerator<Row> {
    for (const name of await entriesOf(this.#folder)) {
      const path = join(this.#folder, name);
      const lines = name.endsWith(".jsonl") ? await linesOf(path, since) : [];
      for (const [index, line] of lines.entries()) {
        const row = { value: parseLine(line), place: `${path}, line ${index + 1}` };
        checkFormat(row.value, row.place);
        if (row.value !== undefined || (line.trim() && index < lines.length - 1)) yield row;
      }
    }
  }
}

/** An operator may delete, empty or edit a file at any time. */
async function isAsLeft({ path, bytes }: Written): Promise<boolean> {
  return (await stat(path).catch(() => undefined))?.size === bytes;
}

/** Returns the file's new size. A line that does not fit is taken back. */
async function appendWhole(path: string, line: Buffer): Promise<number> {
  const handle = await open(path, "a");
  let before: number | undefined;
  try {
    before = (await handle.stat()).size;
    await handle.appendFile(line);
    await handle.sync();
    return before + line.length;
  } catch (error) {
    if (before !== undefined) await (before > 0 ? truncate(path, before) : rm(path)).catch(() => {});
    throw error;
  } finally {
    await handle.close();
  }
}

/** None for a file that is older than `since`, or was deleted after the folder was listed. */
async function linesOf(path: string, since: string): Promise<string[]> {
  try {
    return (await stat(path)).mtime.toISOString() < since ? [] : (await readFile(path, "utf8")).split("\n");
  } catch (error) {
    if (isMissing(error)) return [];
    throw error;
  }
}

/** For a data file that may be a journal's. In anyone else's rows, `format` means what they like. */
export function checkJournalFormat({ value, place }: Row): void {
  if (isId(String(Object(value).id))) checkFormat(value, place);
}

function parseLine(line: string): unknown {
  try {
    return JSON.parse(line.trim());
  } catch {
    return undefined;
  }
}
