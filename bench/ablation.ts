// What each part of the verifier is worth on ProcessBench: `tsx bench/ablation.ts FILE [MODEL_FOLDER]`.

import pLimit from "p-limit";
import { readLabelledSolutions } from "../src/data/labelled.js";
import { bootstrap } from "../src/eval/bootstrap.js";
import { interval, percent } from "../src/eval/format.js";
import { floorScores } from "../src/eval/steps/floor.js";
import { scorerFigures } from "../src/eval/steps/report.js";
import { type Judged, problemOf } from "../src/eval/steps/scored.js";
import { type EvidenceHead, withEvidence } from "../src/prm/evidence-head.js";
import { inspect } from "../src/prm/inspect.js";
import { BUNDLED_PRM } from "../src/prm/manifest.js";
import { normalise } from "../src/prm/normalise.js";
import { plainSteps } from "../src/prm/plain.js";
import { OnnxScorer } from "../src/prm/scorers/local/onnx-scorer.js";

const [file = "../shared/data/eval/processbench-dev.jsonl", folder = BUNDLED_PRM] = process.argv.slice(2);
const solutions = await readLabelledSolutions(file);
const scorer = await OnnxScorer.start({ folder, device: "auto", cacheBytes: 2 ** 28 });
const head = scorer.evidenceHead;
const rows = await pLimit(8)
  .map(solutions, async (solution) => {
    const text = { problem: normalise(solution.problem), steps: solution.steps.map(normalise) };
    const shown = scorer.plain ? plainSteps(text.problem, text.steps) : text.steps;
    const steps = shown.filter((step) => step !== null);
    const { scores } = await scorer.score({ ...text, steps }, new AbortController().signal);
    const { evidence } = inspect({ ...text, shown });
    // A step that is not shown takes the score before it.
    const places = shown.map((_, at) => shown.slice(0, at + 1).filter((step) => step !== null).length - 1);
    return {
      solution,
      network: places.map((at) => scores[at]),
      evidence: places.map((at) => evidence[at] ?? {}),
    };
  })
  .finally(() => scorer.close());

function scoredBy(parts: EvidenceHead | undefined, capped: boolean): Judged[] {
  return rows.map(({ solution, network, evidence }) => ({
    ...solution,
    scores: evidence.map((step, at) =>
      capped && step.refuted ? 0 : withEvidence(parts, network[at] ?? 0, step),
    ),
  }));
}

const floor = floorScores(solutions, 0);
const variants: Record<string, Judged[]> = {
  floor,
  "floor and checks": floor.map((row, index) => ({
    ...row,
    scores: row.scores?.map((score, at) => (rows[index]?.evidence[at]?.refuted ? 0 : score)) ?? null,
  })),
  "checks alone": scoredBy({ bias: 99, network: 0, weights: {} }, true),
  "network alone": scoredBy(undefined, false),
  "evidence alone": scoredBy(head && { ...head, network: 0 }, false),
  "network and evidence": scoredBy(head, false),
  "all together": scoredBy(head, true),
};

const estimate = bootstrap(solutions.map(problemOf), 0);
const table = Object.entries(variants).map(([name, scored]) => {
  const { headline, splits, auroc, threshold } = scorerFigures(scored, "f1", estimate);
  const figures = {
    F1: interval(headline),
    ...Object.fromEntries(splits.map(({ split, headline }) => [split, percent(headline.value)])),
    "matched AUROC": auroc.matched.value?.toFixed(3),
    "best threshold": threshold,
  };
  return [name, figures];
});
console.table(Object.fromEntries(table));
