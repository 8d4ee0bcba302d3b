import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { readFile, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { defaultCacheDir } from "../src/core/cache-dir.js";
import { fingerprint } from "../src/core/fingerprint.js";

/** A folder for PYTHONPATH that holds just what `requirements` pins, so that the trainer's packages stay as locked. */
export async function pinnedPackages(python: string, name: string, requirements: string): Promise<string> {
  const pins = fingerprint([python, await readFile(requirements, "utf8")]).slice(0, 12);
  const folder = join(defaultCacheDir(), `${name}-${pins}`);
  if (existsSync(folder)) return folder;
  console.error(`Installing ${name} in ${folder}. This happens once.`);
  const partial = `${folder}.partial`;
  await rm(partial, { recursive: true, force: true });
  const flags = ["--quiet", "--no-deps", "--target", partial, "--requirements", requirements];
  execFileSync(python, ["-m", "uv", "pip", "install", ...flags], { stdio: "inherit" });
  await rename(partial, folder);
  return folder;
}
