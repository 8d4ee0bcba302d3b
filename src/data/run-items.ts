import { setImmediate as nextTurn } from "node:timers/promises";
import pLimit from "p-limit";
import type { z } from "zod";
import { fingerprint } from "../core/fingerprint.js";
import { ResultsFile } from "./results-file.js";

export interface RunOptions {
  /** A file to resume from and append to. */
  readonly results?: string;
  /** How many items are worked on at once. */
  readonly concurrency?: number;
  readonly notify?: (message: string) => void;
  /** Counts only the items that were not found in `results`. */
  readonly onProgress?: (done: number, total: number) => void;
}

export interface Job<Item, Result> {
  /** For results that are saved: all that one depends on, apart from its item, and its shape. */
  readonly setup?: unknown;
  readonly schema?: z.ZodType<Result>;
  readonly items: readonly Item[];
  readonly work: (item: Item, signal: AbortSignal) => Promise<Result>;
}

/** One result for each item, in order. Equal items are worked on once, and the first failure stops the rest. */
export async function runItems<Item, Result>(
  { setup, items, schema, work }: Job<Item, Result>,
  { results: path, concurrency = 1, notify, onProgress }: RunOptions,
  signal: AbortSignal,
): Promise<Result[]> {
  const file = path === undefined ? undefined : await ResultsFile.open(path, fingerprint(setup));
  const keys = items.map(fingerprint);
  const results = new Map<string, Result>();
  const pending = new Map<string, Item>();
  for (const [index, key] of keys.entries()) {
    const saved = schema?.safeParse(file?.found.get(key));
    if (saved?.success) results.set(key, saved.data);
    else pending.set(key, items[index] as Item);
  }
  if (results.size > 0)
    notify?.(`Found ${results.size} of ${results.size + pending.size} results in ${path}.`);
  if (file?.foreign) notify?.(`Passed over ${file.foreign} results of another PRM, release or settings.`);

  const failed = new AbortController();
  const stop = AbortSignal.any([signal, failed.signal]);
  let done = 0;
  await pLimit(concurrency).map(pending, async ([key, item]) => {
    try {
      // Work that never waits would otherwise keep Ctrl-C from being heard.
      await nextTurn();
      stop.throwIfAborted();
      const result = await work(item, stop);
      file?.append(key, result);
      results.set(key, result);
      onProgress?.(++done, pending.size);
    } catch (error) {
      failed.abort(error);
    }
  });
  stop.throwIfAborted();
  return keys.map((key) => results.get(key) as Result);
}
