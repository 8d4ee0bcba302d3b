import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { messageOf, StepwiseError } from "../core/errors.js";
import { type Manifest, writeManifest } from "../prm/manifest.js";

const STAGING = ".staging";

export type DraftManifest = Omit<Manifest, "version">;

/** Fails before any work is done where the result could not be stored, or would replace something. */
export async function claimFolder(folder: string): Promise<void> {
  const entries = await mkdir(folder, { recursive: true })
    .then(() => readdir(folder))
    .catch((cause) => {
      const message = `Cannot write a model to ${folder} (${messageOf(cause)}). Give another --out.`;
      throw new StepwiseError("invalid_config", message, { cause });
    });
  // An export that was cut short is nobody's work.
  if (entries.some((entry) => entry !== STAGING)) {
    throw new StepwiseError(
      "invalid_config",
      `${folder} is not empty. Give another --out, or remove it first.`,
    );
  }
}

/** `writeGraph` puts model.onnx and config.json in the folder that it is given. A crash part of the way leaves the earlier graph whole. */
export async function writeModelFolder(
  writeGraph: (folder: string) => Promise<unknown>,
  folder: string,
  tokenizerFile: string,
  draft: DraftManifest,
): Promise<Manifest> {
  const staging = join(folder, STAGING);
  await mkdir(staging, { recursive: true });
  await writeGraph(staging);
  await writeFile(join(staging, "tokenizer.json"), await readFile(tokenizerFile));
  const manifest = await stampManifest(staging, draft);

  for (const file of ["tokenizer.json", "config.json", "model.onnx", "manifest.json"]) {
    await rename(join(staging, file), join(folder, file));
  }
  await rm(staging, { recursive: true });
  return manifest;
}

/** Writes the manifest with a version that follows from the weights, so that no two models can share one. */
export async function stampManifest(folder: string, draft: DraftManifest): Promise<Manifest> {
  const digest = createHash("sha256")
    .update(await readFile(join(folder, "model.onnx")))
    .update(JSON.stringify(draft.evidence ?? null))
    .digest("hex");
  return writeManifest(folder, { ...draft, version: digest.slice(0, 8) });
}
