// Replays recorded beam searches level by level, through our runtime and through transformers.
import { execFileSync } from "node:child_process";
import { availableParallelism, cpus } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { z } from "zod";
import { defaultCacheDir } from "../../src/cli/cache-dir.js";
import { sigmoid, sum } from "../../src/core/numbers.js";
import { packagePath } from "../../src/core/package-path.js";
import { Random } from "../../src/core/random.js";
import { validate } from "../../src/core/validate.js";
import { readRows } from "../../src/eval/data/rows.js";
import { splitSteps } from "../../src/math/steps/split.js";
import { Encoder } from "../../src/prm/encoder.js";
import { BUNDLED_PRM, readManifest } from "../../src/prm/manifest.js";
import { OnnxScorer } from "../../src/prm/onnx/onnx-scorer.js";
import type { ScoreRequest } from "../../src/prm/scorer.js";
import { ensurePython } from "../../src/python/environment.js";

/** The distinct paths that a beam search holds at one depth. Neither side is given a repeat. */
type Level = ScoreRequest[];

interface Run {
  readonly seconds: number;
  readonly tokens: number;
  /** Of each path's newest step. */
  readonly scores: number[];
}

const { values } = parseArgs({
  options: {
    pool: { type: "string", default: "../shared/data/pools/math500-llama8b-beams.jsonl" },
    problems: { type: "string", default: "10" },
    threads: { type: "string", default: String(availableParallelism()) },
    "batch-size": { type: "string", default: "4" },
    prm: { type: "string", default: BUNDLED_PRM },
  },
});
const threads = Number(values.threads);
const PoolRow = z.object({ problem: z.string(), candidates: z.array(z.object({ text: z.string() })) });

function levelsOf({ problem, candidates }: z.infer<typeof PoolRow>): Level[] {
  const beams = candidates.map(({ text }) => splitSteps(text).map((step) => step.text));
  return Array.from({ length: Math.max(...beams.map((steps) => steps.length)) }, (_, depth) => {
    const prefixes = beams.filter((steps) => steps.length > depth).map((steps) => steps.slice(0, depth + 1));
    return [...new Map(prefixes.map((steps) => [JSON.stringify(steps), { problem, steps }])).values()];
  });
}

async function runOurs(levels: readonly Level[]): Promise<Run> {
  const scorer = await OnnxScorer.start({ folder: values.prm, device: "cpu", threads, cacheBytes: 2 ** 30 });
  const { signal } = new AbortController();
  const started = performance.now();
  const results = [];
  for (const level of levels)
    results.push(...(await Promise.all(level.map((path) => scorer.score(path, signal)))));
  const seconds = (performance.now() - started) / 1000;
  await scorer.close();
  const tokens = sum(results.map(({ usage }) => usage.prm_tokens));
  return { seconds, tokens, scores: results.map(({ scores }) => scores.at(-1) ?? Number.NaN) };
}

/** It is handed token ids, so unlike ours its time leaves out tokenising. */
async function runPeer(levels: readonly Level[]): Promise<Run> {
  const encoder = await Encoder.load(
    join(values.prm, "tokenizer.json"),
    (await readManifest(values.prm)).template,
  );
  const encoded = levels.map((level) =>
    level.map(({ problem, steps }) => [...encoder.problem(problem), ...encoder.steps(steps).flat()]),
  );
  const python = await ensurePython({ cacheDir: defaultCacheDir(), notify: console.error });
  const output = execFileSync(python, [packagePath("bench/peers/transformers_peer.py")], {
    input: JSON.stringify({
      folder: values.prm,
      threads,
      batch_size: Number(values["batch-size"]),
      levels: encoded,
    }),
    env: { ...process.env, PYTHONPATH: packagePath("trainer") },
    encoding: "utf8",
  });
  const { seconds, logits } = JSON.parse(output) as { seconds: number; logits: number[] };
  return { seconds, tokens: sum(encoded.flat().map((ids) => ids.length)), scores: logits.map(sigmoid) };
}

const rows = new Random(0).shuffled(await readRows(values.pool)).slice(0, Number(values.problems));
const levels = rows.flatMap(({ value, place }) => levelsOf(validate(PoolRow, value, { subject: place })));
console.log(
  `${rows.length} searches, ${levels.flat().length} paths, ${threads} threads of ${cpus()[0]?.model}`,
);

const ours = await runOurs(levels);
const peer = await runPeer(levels);
const row = ({ seconds, tokens }: Run): object => ({ seconds: Number(seconds.toFixed(1)), tokens });
console.table({ stepwise: row(ours), transformers: row(peer) });
const gap = Math.max(
  ...ours.scores.map((score, index) => Math.abs(score - (peer.scores[index] ?? Number.NaN))),
);
console.log(`Speed: ${(peer.seconds / ours.seconds).toFixed(1)} times the peer's.`);
console.log(
  `Tokens: ${(peer.tokens / ours.tokens).toFixed(1)} times fewer. Largest gap in a score: ${gap.toExponential(1)}.`,
);
