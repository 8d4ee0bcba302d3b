import { dirname } from "node:path";
import { exclusively } from "../lock.js";
import { cannotStore, makeFolder } from "./files.js";

const STALE_MS = 10_000;

/** As `exclusively`, for a path in the data folder, which may not have been made yet. */
export async function withLock<T>(
  path: string,
  signal: AbortSignal,
  use: (signal: AbortSignal) => Promise<T>,
  onWait?: () => void,
): Promise<T> {
  signal.throwIfAborted();
  await makeFolder(dirname(path)).catch((cause) => {
    throw cannotStore(cause);
  });
  return exclusively(path, { staleMs: STALE_MS, signal, onWait, explain: cannotStore }, use);
}
