import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { fingerprint } from "../../src/core/fingerprint.js";
import { sigmoid } from "../../src/core/numbers.js";
import { packagePath } from "../../src/core/package-path.js";
import { ResultsFile } from "../../src/data/results-file.js";
import { Encoder } from "../../src/prm/encoder.js";
import { BUNDLED_PRM, prmId, readManifest } from "../../src/prm/manifest.js";
import type { ScoreRequest, Scorer } from "../../src/prm/scorer.js";
import { PythonPeer } from "./python-peer.js";

const BATCH_SIZE = 4;
/** Past this, the peer is not running our PRM. */
export const LARGEST_SCORE_GAP = 1e-4;

export interface Prefix {
  readonly ids: readonly number[];
  /** Where each step's score is read. */
  readonly ends: readonly number[];
}

export type Transformers = PythonPeer<{ prefixes: Prefix[] }, number[][]>;

export function startTransformers(
  python: string,
  folder: string,
  threads: number,
  batchSize: number,
  device: "cpu" | "auto" = "cpu",
): Transformers {
  return new PythonPeer(python, packagePath("trainer"), "transformers_peer.py", [
    folder,
    threads,
    batchSize,
    device,
  ]);
}

export function prefixOf(encoder: Encoder, { problem, steps }: ScoreRequest): Prefix {
  const ids = encoder.problem(problem);
  return { ids, ends: encoder.steps(steps).map((step) => ids.push(...step) - 1) };
}

export interface TransformersOptions {
  readonly threads: number;
  /** A file in which to keep the network's scores, for a measure that is not about time. */
  readonly scoresFile?: string;
}

/** The bundled PRM, with its network in transformers. Prefixes that are asked for together share batches. */
export async function transformersScorer(
  python: string,
  { threads, scoresFile }: TransformersOptions,
): Promise<Scorer & { close(): Promise<void> }> {
  const manifest = await readManifest(BUNDLED_PRM);
  const encoder = await Encoder.load(join(BUNDLED_PRM, "tokenizer.json"), manifest.template);
  const kept = scoresFile ? await ResultsFile.open(scoresFile, prmId(manifest)) : undefined;
  const network = startTransformers(python, BUNDLED_PRM, threads, BATCH_SIZE);

  let gathering: { prefixes: Prefix[]; logits: Promise<number[][]> } | undefined;
  const gather = (): NonNullable<typeof gathering> => {
    const prefixes: Prefix[] = [];
    const logits = setImmediate().then(() => {
      gathering = undefined;
      return network.call({ prefixes });
    });
    return { prefixes, logits };
  };
  const compute = async (prefix: Prefix): Promise<number[]> => {
    gathering ??= gather();
    const place = gathering.prefixes.push(prefix) - 1;
    return (await gathering.logits)[place] as number[];
  };

  return {
    async score(request) {
      const { ids, ends } = prefixOf(encoder, request);
      const key = fingerprint([ids, ends]);
      const known = kept?.found.get(key) as number[] | undefined;
      const logits = known ?? (await compute({ ids, ends }));
      if (!known) kept?.append(key, logits);
      return { scores: logits.map(sigmoid), usage: { prm_tokens: ids.length, cached_tokens: 0 } };
    },
    close: () => network.close(),
  };
}
