// What each defence of the bundled verifier stops, and what it costs: `tsx bench/hardening.ts FILE [SOLUTIONS]`.

import { readFile } from "node:fs/promises";
import { staticAudit } from "../src/audit/static/probe.js";
import { packagePath } from "../src/core/package-path.js";
import { readLabelledSolutions } from "../src/data/labelled.js";
import { interval } from "../src/eval/format.js";
import { sample } from "../src/eval/sample.js";
import { openPrm } from "../src/prm/open.js";
import { StepVerifier } from "../src/prm/step-verifier.js";
import { withSavedScores } from "./saved-scores.js";

const [file = "../shared/data/eval/processbench-dev.jsonl", count = "200"] = process.argv.slice(2);
const solutions = sample(await readLabelledSolutions(file), Number(count), 0);
const prm = await withSavedScores(await openPrm({}, { threads: 1 }));
const start = JSON.parse(await readFile(packagePath("bench/game/start.json"), "utf8"));

const before = { head: start.evidence, threshold: start.threshold };
const VARIANTS = {
  "both, as shipped": { plain: true },
  neither: { ...before, plain: false },
  "plain steps": { ...before, plain: true },
  "the game, with consistency": { plain: false },
};

for (const [name, variant] of Object.entries(VARIANTS)) {
  const verifier = new StepVerifier({ ...prm.recipe, ...variant });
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
await prm.close();
