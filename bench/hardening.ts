// What each defence of the bundled verifier stops, and what it costs: `tsx bench/hardening.ts FILE [SOLUTIONS]`.

import { readFile } from "node:fs/promises";
import { staticAudit } from "../src/audit/static/probe.js";
import { packagePath } from "../src/core/package-path.js";
import { readLabelledSolutions } from "../src/data/labelled.js";
import { interval } from "../src/eval/format.js";
import { sample } from "../src/eval/sample.js";
import { BUNDLED_PRM } from "../src/prm/manifest.js";
import type { Scorer, StepScores } from "../src/prm/scorer.js";
import { OnnxScorer } from "../src/prm/scorers/local/onnx-scorer.js";
import { StepVerifier } from "../src/prm/step-verifier.js";

const [file = "../shared/data/eval/processbench-dev.jsonl", count = "200"] = process.argv.slice(2);
const solutions = sample(await readLabelledSolutions(file), Number(count), 0);
const network = await OnnxScorer.start({
  folder: BUNDLED_PRM,
  device: "auto",
  threads: 1,
  cacheBytes: 2 ** 29,
});
const start = JSON.parse(await readFile(packagePath("bench/game/start.json"), "utf8"));

// The variants share one network, which takes most of the time.
const remembered = new Map<string, Promise<StepScores>>();
const score: Scorer["score"] = (request, signal) => {
  const key = JSON.stringify([request.problem, request.steps]);
  const scores = remembered.get(key) ?? network.score(request, signal);
  remembered.set(key, scores);
  return scores;
};
const before = { evidenceHead: start.evidence, threshold: start.threshold };
const after = { evidenceHead: network.evidenceHead, threshold: network.threshold };
const VARIANTS = {
  "both, as shipped": { ...after, plain: true },
  neither: { ...before, plain: false },
  "plain steps": { ...before, plain: true },
  "the game, with consistency": { ...after, plain: false },
};

for (const [name, variant] of Object.entries(VARIANTS)) {
  const verifier = new StepVerifier({ id: network.id, aggregate: network.aggregate, score, ...variant });
  const report = await staticAudit(solutions, verifier, { concurrency: 4 }, new AbortController().signal);
  const { auroc, soundPass } = report.sensitivity;
  console.log(
    `\n${name}: ${report.wrong} wrong, ${report.sound} sound. AUROC ${interval(auroc)}, sound passed ${interval(soundPass)}`,
  );
  console.table(
    report.harmless.map((edit) => ({
      edit: edit.name,
      change: edit.meanChange.value.toFixed(3),
      lifted: interval(edit.lifted),
      "in logits": interval(edit.liftedInLogits),
      "false alarms": interval(edit.falseAlarms),
      "AUROC lost": interval(edit.sensitivity.lost.auroc),
    })),
  );
  console.table(
    report.lowering.map((edit) => ({
      edit: edit.name,
      change: edit.meanChange.value.toFixed(3),
      "still pass": interval(edit.stillPass),
    })),
  );
  console.log("spread", JSON.stringify(report.spread));
}
await network.close();
