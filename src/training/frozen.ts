import { type AnyManifest, hasNetwork, readAnyManifest } from "../prm/manifest.js";
import { openPrm } from "../prm/open.js";
import type { Scorer } from "../prm/scorer.js";
import { resolveDevice } from "../runtime/device.js";
import { openBase } from "./fit/base.js";

const PROGRESS_MS = 20_000;
const PREFIX_CACHE_BYTES = 256 * 2 ** 20;

export interface FrozenOptions {
  /** Where the run trains. */
  readonly device: string;
  readonly threads?: number;
  readonly cacheDir?: string;
  readonly notify?: (message: string) => void;
}

/** Where a run's network reads. PyTorch may have a GPU that onnxruntime cannot use. */
export async function readingDevice(trainDevice: string): Promise<string> {
  return (await resolveDevice(trainDevice === "cpu" ? "cpu" : "auto")).device;
}

export function isReader(manifest: AnyManifest): boolean {
  return hasNetwork(manifest) && Boolean(manifest.template.question);
}

/** A reader on a CPU takes about a second over each step, so a run must be sparing with it. */
export async function isSlow(manifest: AnyManifest, trainDevice: string): Promise<boolean> {
  return isReader(manifest) && (await readingDevice(trainDevice)) === "cpu";
}

/**
 * The network in a model folder, if it has one, which tells of its progress as it reads. What a slow one reads is kept
 * on disk for later runs. A fast one would fill the disk, and gains little by it.
 */
export async function openFrozen(
  folder: string,
  { device: trainDevice, threads, cacheDir, notify = () => {} }: FrozenOptions,
  signal: AbortSignal,
): Promise<Scorer | undefined> {
  const manifest = await readAnyManifest(folder);
  if (!hasNetwork(manifest)) return undefined;
  const runtime = { device: await readingDevice(trainDevice), threads };
  const { scorer } = (await isSlow(manifest, trainDevice))
    ? await openBase(folder, { ...runtime, cacheDir, notify }, signal)
    : (await openPrm({ folder }, { ...runtime, cacheBytes: PREFIX_CACHE_BYTES })).recipe;
  const started = performance.now();
  let [tokens, told] = [0, started];
  return (
    scorer && {
      close: async () => scorer.close?.(),
      async score(request, signal) {
        const result = await scorer.score(request, signal);
        tokens += result.usage.prm_tokens;
        if (performance.now() - told >= PROGRESS_MS) {
          told = performance.now();
          notify(`Read ${tokens} new tokens in ${Math.round((told - started) / 1000)} s.`);
        }
        return result;
      },
    }
  );
}
