import { join } from "node:path";
import { StepwiseError } from "../../core/errors.js";
import { logit, sigmoid } from "../../core/numbers.js";
import { Encoder } from "../../prm/encoder.js";
import { OnnxScorer } from "../../prm/scorers/local/onnx-scorer.js";
import { frameProblem, frameStep, type Template } from "../../prm/template.js";
import type { HeadRows } from "../../python/import-verbs.js";
import type { TrainerWorker } from "../../python/worker.js";
import type { Dtype } from "./description.js";

const SAMPLE = {
  problem: "A café sells 3 boxes of 12 buns, at $0.50 a bun. What does it take?",
  steps: [
    "There are 3 × 12 = 36 buns.",
    "Each costs $\\frac{1}{2}$ of a dollar, so:\n\\[36 \\cdot 0.5 = 19\\]",
    "The answer is $\\boxed{19}$.",
  ],
};
/** How far a logit may move: absolutely up to 1, and as a share of itself past that. */
const TOLERANCE: Record<Dtype, number> = { float32: 0.005, float16: 0.05, int8: 0.5 };
const CACHE_BYTES = 2 ** 29;

export interface Reference {
  readonly ids: readonly number[];
  readonly logits: readonly number[];
}

export interface Trial {
  readonly template: Template;
  readonly dtype: Dtype;
  readonly device: string;
  readonly threads?: number;
}

/** The sample, as the model's own tokenizer and PyTorch read it. */
export async function referenceOf(
  worker: TrainerWorker,
  template: Template,
  head: HeadRows,
  signal: AbortSignal,
): Promise<Reference> {
  const texts = SAMPLE.steps.map((_, at) => partsOf(template, SAMPLE.steps.slice(0, at + 1)));
  const prefixes = (await worker.call("importer.encode", { texts }, signal)).ids;
  const ids = prefixes.at(-1) ?? [];
  const read_at = prefixes.map(({ length }) => length - 1);
  return { ids, ...(await worker.call("importer.score", { head, ids, read_at }, signal)) };
}

/** Refuses a folder that serves other tokens or scores than the reference. Returns the largest gap in a score. */
export async function checkExport(
  folder: string,
  { ids, logits }: Reference,
  { template, dtype, device, threads }: Trial,
  signal: AbortSignal,
): Promise<number> {
  const encoder = await Encoder.load(join(folder, "tokenizer.json"), template);
  if (String([encoder.problem(SAMPLE.problem), ...encoder.steps(SAMPLE.steps)].flat()) !== String(ids)) {
    throw new StepwiseError(
      "invalid_model",
      "Stepwise and the model's tokenizer encode a sample differently. With `joint` encoding, no token may " +
        "span two patterns: move the text at which they meet into one of them.",
    );
  }

  const served = await scoreSample({ folder, device, threads }, signal);
  const expected = logits.map(sigmoid);
  const pairs = expected.map((score, at) => [score, served[at] ?? Number.NaN] as const);
  const near = ([wanted, got]: readonly [number, number]): boolean =>
    Math.abs(logit(got) - logit(wanted)) <= TOLERANCE[dtype] * Math.max(1, Math.abs(logit(wanted)));
  if (pairs.every(near)) return Math.max(...pairs.map(([wanted, got]) => Math.abs(got - wanted)));

  const list = (scores: readonly number[]): string => scores.map((score) => score.toPrecision(4)).join(", ");
  const remedy =
    dtype === "float32"
      ? "Its config asks for something that the graph does not do, so serve it remotely."
      : "Try --dtype float32.";
  throw new StepwiseError(
    "invalid_model",
    `The export scores a sample ${list(served)}, and PyTorch ${list(expected)}. ${remedy}`,
  );
}

async function scoreSample(
  options: { folder: string; device: string; threads?: number },
  signal: AbortSignal,
): Promise<readonly number[]> {
  const scorer = await OnnxScorer.start({ ...options, cacheBytes: CACHE_BYTES });
  try {
    // The later steps then go over a cached past, as they do in a search.
    await scorer.score({ ...SAMPLE, steps: SAMPLE.steps.slice(0, 1) }, signal);
    return (await scorer.score(SAMPLE, signal)).scores;
  } finally {
    await scorer.close();
  }
}

/** The texts that the authors' code would encode one by one. All that is joint is one text. */
function partsOf(template: Template, steps: readonly string[]): string[] {
  const frames = [
    frameProblem(template, SAMPLE.problem),
    ...steps.flatMap((step, index) => frameStep(template, step, index)),
  ];
  const parts: string[] = [];
  for (const [at, { before, text, after, joint }] of frames.entries()) {
    if (joint) parts.push(`${frames[at - 1]?.joint ? parts.pop() : ""}${before}${text}${after}`);
    else parts.push(before, text, after);
  }
  return parts;
}
