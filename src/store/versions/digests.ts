import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { readdir } from "node:fs/promises";
import { join, relative, sep } from "node:path";

export async function digestOf(file: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(file)) hash.update(chunk);
  return hash.digest("hex");
}

/** The SHA-256 of each file in or under `folder`, by its path from there. */
export async function digestsOf(folder: string): Promise<Record<string, string>> {
  const digests: Record<string, string> = {};
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    const file = join(entry.parentPath, entry.name);
    if (!entry.isDirectory()) digests[relative(folder, file).replaceAll(sep, "/")] = await digestOf(file);
  }
  return digests;
}

export async function hasDigest(file: string, digest: string): Promise<boolean> {
  return (await digestOf(file).catch(() => undefined)) === digest;
}
