import { readFileSync } from "node:fs";

/** The memory of another process. It throws where there is no /proc, and once the process has gone. */
export function residentBytes(pid: number | undefined): number {
  return 1024 * Number(/^VmRSS:\s*(\d+) kB/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0);
}
