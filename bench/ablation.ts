// What each part of the verifier is worth on ProcessBench: `tsx bench/ablation.ts FILE [MODEL_FOLDER]`.
// Thresholds are chosen on the even rows, and the odd ones are reported.
import pLimit from "p-limit";
import { readLabelledSolutions } from "../src/data/labelled.js";
import { bootstrap } from "../src/eval/bootstrap.js";
import { interval, percent } from "../src/eval/format.js";
import { measure } from "../src/eval/statistic.js";
import { meanF1 } from "../src/eval/steps/first-error.js";
import { floorScores } from "../src/eval/steps/floor.js";
import { scorerFigures } from "../src/eval/steps/report.js";
import { type Judged, problemOf } from "../src/eval/steps/scored.js";
import { bestThreshold, sweep } from "../src/eval/steps/threshold.js";
import { type EvidenceHead, withEvidence } from "../src/prm/evidence-head.js";
import { inspect } from "../src/prm/inspect.js";
import { openPrm } from "../src/prm/open.js";
import { byStep, idleOpening, prepare } from "../src/prm/prepare.js";
import { half } from "./half.js";
import { withSavedScores } from "./saved-scores.js";

const [file = "../shared/data/eval/processbench-dev.jsonl", folder] = process.argv.slice(2);
const solutions = await readLabelledSolutions(file);
const prm = await withSavedScores(await openPrm({ folder }));
const { head, threshold: served } = prm.recipe;
const { signal } = new AbortController();
const rows = await pLimit(8)
  .map(solutions, async (solution) => {
    const text = prepare(solution, prm.recipe);
    const opening = idleOpening(text);
    const { steps, abstained, first_refuted } = await prm.verify(
      { problem: solution.problem, steps: [...solution.steps] },
      signal,
    );
    return {
      solution,
      asServed: {
        ...solution,
        scores: steps.map(({ score }) => score),
        abstained,
        firstRefuted: first_refuted,
      },
      network: byStep(
        text,
        (await prm.score(text, signal)).scores,
        opening && (await prm.score(opening, signal)).scores[0],
      ),
      evidence: byStep(text, inspect(text).evidence, opening && inspect(opening).evidence[0]),
    };
  })
  .finally(() => prm.close());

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
  "evidence alone": scoredBy(head && { ...head, network: 0 }, false),
  ...(prm.recipe.scorer && {
    "network alone": scoredBy(undefined, false),
    "network and evidence": scoredBy(head, false),
  }),
  "all together": scoredBy(head, true),
  "as served": rows.map(({ asServed }) => asServed),
};

const estimate = bootstrap(half(solutions, "report").map(problemOf), 0);
const table = Object.entries(variants).map(([name, scored]) => {
  const threshold =
    name === "as served" ? served : bestThreshold(sweep((each) => meanF1(half(scored, "tune"), each)));
  const { headline, splits, auroc } = scorerFigures(half(scored, "report"), "f1", estimate, threshold);
  const figures = {
    F1: interval(headline),
    ...Object.fromEntries(splits.map(({ split, headline }) => [split, percent(headline.value)])),
    "matched AUROC": auroc.matched.value?.toFixed(3),
    threshold,
    "F1 on all rows": percent(measure(meanF1(scored, threshold))),
  };
  return [name, figures];
});
console.table(Object.fromEntries(table));
