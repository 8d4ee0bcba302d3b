import { lstat, readdir } from "node:fs/promises";
import { join } from "node:path";
import { sum } from "../../core/numbers.js";

const EVERY_MS = 5_000;

/** The worker is silent until it is done, so its progress is read from the folder that it fills. */
export async function whileFilling<T>(
  folder: string,
  onBytes: (bytes: number) => void,
  work: Promise<T>,
): Promise<T> {
  const timer = setInterval(() => bytesUnder(folder).then(onBytes, () => {}), EVERY_MS);
  return work.finally(() => clearInterval(timer));
}

async function bytesUnder(folder: string): Promise<number> {
  const names = await readdir(folder, { recursive: true });
  return sum(await Promise.all(names.map(async (name) => (await lstat(join(folder, name))).size)));
}
