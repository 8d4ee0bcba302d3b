import { readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { z } from "zod";
import { MOST_SKEW_MS } from "../../core/lock.js";
import { ageOf } from "../../core/storage/clock.js";

const SILENCE_MS = 60_000;

/** The process that works on a run. */
export const Owner = z.object({
  host: z.string(),
  pid: z.int().positive(),
  /** Among which processes `pid` has a meaning. */
  pid_space: z.string().optional(),
  seen_at: z.string(),
});
type Owner = z.infer<typeof Owner>;

export function thisOwner(): Owner {
  return { host: hostname(), pid: process.pid, pid_space: pidSpace(), seen_at: new Date().toISOString() };
}

/** Whether another process still works on the run that it saves to `file`. */
export async function isAlive({ pid, pid_space, seen_at }: Owner, file: string): Promise<boolean> {
  if (pid_space === pidSpace() && !isAnotherProcess(pid)) return false;
  // A copy of the folder has new files with old contents.
  if (Date.now() - Date.parse(seen_at) > MOST_SKEW_MS) return false;
  return (await ageOf(file)) < SILENCE_MS;
}

/** Containers and cloned machines can have one host name, and even one process id, and not see each other. */
function pidSpace(): string {
  try {
    return `${readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim()} ${readlinkSync("/proc/self/ns/pid")}`;
  } catch {
    return hostname();
  }
}

function isAnotherProcess(pid: number): boolean {
  try {
    // A container's server has the same id in each of its lives.
    return pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
