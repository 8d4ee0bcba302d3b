import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export function fingerprint(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 24);
}

/**
 * Changes with the code in these folders of Stepwise. A PRM's version covers only its weights, while a score
 * also depends on the checks and on how text is read.
 */
export function codeFingerprint(folders: readonly string[]): string {
  const sources = folders.flatMap((name) => {
    const folder = fileURLToPath(new URL(`../${name}`, import.meta.url));
    const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((file) =>
      /\.[jt]s$/.test(file),
    );
    return files.sort().map((file) => readFileSync(join(folder, file), "utf8"));
  });
  return fingerprint(sources);
}
