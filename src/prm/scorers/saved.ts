import { createHash } from "node:crypto";
import { mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { writeAtomically } from "../../core/storage/files.js";
import type { Scorer, Signals } from "../scorer.js";

/** The score and the surprisal, as float64. Any hidden states follow. */
const HEADER_BYTES = 16;

interface Saved {
  readonly score: number;
  readonly signals?: Signals;
}

/**
 * A scorer with all that it makes of each step kept on disk, as a large one takes hours over what a head is fitted
 * to in seconds. A step is known by `model` and the text up to its end, so work that was cut short resumes. The
 * scorer is opened only for a step that is not there.
 */
export function saved(open: () => Promise<Scorer>, model: string, cacheDir: string): Scorer {
  const folder = join(cacheDir, "features", digest(model).slice(0, 16));
  let opened: Promise<Scorer> | undefined;
  return {
    async close() {
      await (await opened?.catch(() => undefined))?.close?.();
    },
    async score(request, signal) {
      let key = digest(request.problem);
      const files = request.steps.map((step) => {
        key = digest(key + step);
        return join(folder, key.slice(0, 32));
      });
      const found = await Promise.all(files.map((file) => readFile(file).then(decode, () => undefined)));
      if (found.every((each) => each !== undefined)) {
        const signals = found.map((each) => each.signals);
        return {
          scores: found.map(({ score }) => score),
          signals: signals.every((each) => each !== undefined) ? signals : undefined,
          usage: { prm_tokens: 0, cached_tokens: 0 },
        };
      }
      opened ??= open();
      const result = await (await opened).score({ ...request, withSignals: true }, signal);
      await mkdir(folder, { recursive: true, mode: 0o700 });
      for (const [at, file] of files.entries())
        if (!found[at])
          await writeAtomically(
            file,
            encode({ score: result.scores[at] as number, signals: result.signals?.[at] }),
          );
      return result;
    },
  };
}

function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

function encode({ score, signals }: Saved): Uint8Array {
  const parts = [Float64Array.of(score, signals?.surprisal ?? 0), signals?.hidden ?? new Float32Array()];
  return Buffer.concat(parts.map((part) => new Uint8Array(part.buffer, part.byteOffset, part.byteLength)));
}

function decode(bytes: Uint8Array): Saved {
  const { buffer } = new Uint8Array(bytes);
  const [score = 0, surprisal = 0] = new Float64Array(buffer, 0, 2);
  const hidden = new Float32Array(buffer, HEADER_BYTES);
  return { score, signals: hidden.length > 0 ? { surprisal, hidden } : undefined };
}
