import { randomUUID } from "node:crypto";
import { rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";

/**
 * How long ago a file was written, by the clock of the disk that holds it: the machines that share a folder need
 * not agree on the time. A file that is gone is infinitely old.
 */
export async function ageOf(file: string): Promise<number> {
  const written = await stat(file).catch(() => undefined);
  return written ? (await timeIn(dirname(file))) - written.mtimeMs : Number.POSITIVE_INFINITY;
}

async function timeIn(folder: string): Promise<number> {
  const probe = join(folder, `.${randomUUID()}.tmp`);
  try {
    await writeFile(probe, "");
    return (await stat(probe)).mtimeMs;
  } catch {
    return Date.now();
  } finally {
    await rm(probe, { force: true }).catch(() => {});
  }
}
