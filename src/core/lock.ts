import { rmdir, stat } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import lockfile from "proper-lockfile";
import { StepwiseError } from "./errors.js";

const RENEW_MS = 2_000;
const RETRY_MS = 200;
/** The clocks of machines that share a folder are trusted to agree this well, and no better. */
export const MOST_SKEW_MS = 3_600_000;

// proper-lockfile would end the process on this signal, which Node otherwise turns into a failed write.
if (process.platform !== "win32") process.on("SIGXFSZ", () => {});

export interface LockOptions {
  /** A lock whose holder was killed is free again once it has been waited for this long. */
  readonly staleMs: number;
  readonly signal?: AbortSignal;
  readonly onWait?: () => void;
  /** The error for a lock that cannot be written. */
  readonly explain?: (cause: unknown) => unknown;
}

/**
 * Runs `use` while no other process that shares the folder holds `path`. The signal that `use` gets also aborts
 * if the lock is lost, as it is when this process stalls for long.
 */
export async function exclusively<T>(
  path: string,
  { staleMs, signal, onWait, explain = (cause) => cause }: LockOptions,
  use: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const lost = new AbortController();
  const stop = AbortSignal.any(signal ? [signal, lost.signal] : [lost.signal]);
  const onCompromised = (): void =>
    lost.abort(new StepwiseError("storage_failed", `The lock on ${path} was lost. Try again.`));
  const breakIfSilent = silenceWatch(`${path}.lock`, staleMs);

  for (let attempt = 0; ; attempt++) {
    stop.throwIfAborted();
    const release = await lockfile
      .lock(path, { realpath: false, stale: MOST_SKEW_MS, update: RENEW_MS, onCompromised })
      .catch((cause: NodeJS.ErrnoException) => {
        if (cause.code !== "ELOCKED") throw explain(cause);
      });
    if (release) return use(stop).finally(() => release().catch(() => {}));
    if (attempt === 0) onWait?.();
    await breakIfSilent();
    await sleep(RETRY_MS);
  }
}

/** proper-lockfile compares the holder's clock with ours, and so would take a live lock from a machine that is behind. */
function silenceWatch(lock: string, staleMs: number): () => Promise<void> {
  let last: { renewed: number | undefined; seen: number } | undefined;
  return async () => {
    const renewed = (await stat(lock).catch(() => undefined))?.mtimeMs;
    if (!last || last.renewed !== renewed) last = { renewed, seen: performance.now() };
    else if (renewed !== undefined && performance.now() - last.seen > staleMs)
      await rmdir(lock).catch(() => {});
  };
}
