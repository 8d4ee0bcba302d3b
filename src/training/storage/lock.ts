import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import lockfile from "proper-lockfile";
import { StepwiseError } from "../../core/errors.js";
import { cannotStore, makeFolder } from "./files.js";

/** A lock whose holder was killed is free again after this long. */
const STALE_MS = 10_000;
const RETRY_MS = 200;

// proper-lockfile would end the process on this signal, which Node otherwise turns into a failed write.
if (process.platform !== "win32") process.on("SIGXFSZ", () => {});

/**
 * Runs `use` while no other process that shares the folder holds `path`. The signal that `use` gets also aborts
 * if the lock is lost, as it is when this process stalls for long.
 */
export async function withLock<T>(
  path: string,
  signal: AbortSignal,
  use: (signal: AbortSignal) => Promise<T>,
  onWait: () => void = () => {},
): Promise<T> {
  const lost = new AbortController();
  const onCompromised = (): void =>
    lost.abort(new StepwiseError("storage_failed", `The lock on ${path} was lost. Try again.`));

  for (let attempt = 0; ; attempt++) {
    signal.throwIfAborted();
    const release = await makeFolder(dirname(path))
      .then(() => lockfile.lock(path, { realpath: false, stale: STALE_MS, update: 2_000, onCompromised }))
      .catch((cause: NodeJS.ErrnoException) => {
        if (cause.code !== "ELOCKED") throw cannotStore(cause);
      });
    if (release) return use(AbortSignal.any([signal, lost.signal])).finally(() => release().catch(() => {}));
    if (attempt === 0) onWait();
    await sleep(RETRY_MS);
  }
}
