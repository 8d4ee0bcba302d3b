import { statfs } from "node:fs/promises";
import { messageOf, StepwiseError } from "./errors.js";

/** As Node, Python and uv word them. */
const SHORTAGES: readonly [RegExp, string][] = [
  [/\bENOSPC\b|No space left on device/i, "The disk is full. Free some space"],
  [
    /\bEDQUOT\b|disk quota exceeded|quota exceeded \(os error/i,
    "The disk quota is used up. Free some space or raise the quota",
  ],
  [/\bEFBIG\b|File too large/i, "The disk refused a file as too large. Raise the limit (`ulimit -f`)"],
];

export function formatBytes(bytes: number): string {
  return bytes < 1e9 ? `${Math.round(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

/** `purpose` starts the refusal's sentence. A file system that does not report its size is taken on trust. */
export async function requireDisk(folder: string, bytes: number, purpose: string): Promise<void> {
  const disk = await statfs(folder).catch(() => undefined);
  const free = disk?.blocks ? disk.bavail * disk.bsize : Number.POSITIVE_INFINITY;
  if (free >= bytes) return;
  throw new StepwiseError(
    "trainer_failed",
    `${purpose} needs about ${formatBytes(bytes)} of disk space in ${folder}, and ${formatBytes(free)} is free. Free some space, or use another disk.`,
  );
}

/** The plain reason, if a lack of disk space lies behind an error. */
export function diskShortage(error: unknown): StepwiseError | undefined {
  for (let cause = error; cause instanceof Error; cause = cause.cause) {
    const text = messageOf(cause);
    const [, reason] = SHORTAGES.find(([sign]) => sign.test(text)) ?? [];
    if (reason) return new StepwiseError("trainer_failed", `${reason}, then try again.`, { cause: error });
  }
  return undefined;
}
