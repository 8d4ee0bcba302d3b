import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { withEvidence } from "../../src/prm/evidence-head.js";
import { readManifest } from "../../src/prm/manifest.js";
import { stampManifest } from "../../src/store/model-folder.js";
import { inspected, shownTo } from "../../src/training/shown.js";
import { bundledManifest, modelFolder, never, openOnCpu, pens, scratchFolder } from "../support/prm.js";

const sound = { ...pens, steps: ["3 * 12 = 36 pens.", "36 - 5 = 31. The answer is 31."] };

async function open(folder = undefined) {
  const prm = await openOnCpu({ folder });
  onTestFinished(() => prm.close());
  return prm;
}

function headOnly(network = 0) {
  const { format, name, version, evidence, threshold, aggregate } = bundledManifest;
  const folder = scratchFolder();
  const manifest = { format, name, version, evidence: { ...evidence, network }, threshold, aggregate };
  writeFileSync(join(folder, "manifest.json"), JSON.stringify(manifest));
  return folder;
}

it("serves a head with no scorer, from a manifest alone", async () => {
  const prm = await open(headOnly());
  const guess = { ...pens, steps: ["There are probably 50 pens.", "50 - 5 = 45. The answer is 45."] };
  const [right, wrong] = [await prm.verify(sound, never), await prm.verify(guess, never)];
  expect(right.score).toBeGreaterThan(wrong.score + 0.2);
  expect([right.usage.prm_tokens, prm.recipe.scorer]).toEqual([0, undefined]);
  await expect(readManifest(headOnly())).rejects.toThrow(/has no network/);
});

it("refuses a head over a scorer that it was not fitted on", async () => {
  const folder = modelFolder({});
  const own = await stampManifest(folder, await readManifest(folder));
  expect((await readManifest(folder)).evidence.fitted_on).toBe(own.network);
  for (const evidence of [bundledManifest.evidence, { ...own.evidence, fitted_on: "another" }])
    await expect(open(modelFolder({ ...own, evidence }))).rejects.toThrow(/fitted on another network/);
  await expect(open(headOnly(0.3))).rejects.toThrow(/fitted on another network/);
});

it("takes its scope and trust from the manifest, under a version of their own", async () => {
  const prm = await open(modelFolder({ scope: "any", trust: 1 }));
  const found = await prm.verify({ problem: "What does len('abc') return in Python?", steps: ["3"] }, never);
  expect(found).toMatchObject({ abstained: false, trust: 1 });
  expect(found.prm).not.toBe(`${bundledManifest.name}@${bundledManifest.version}`);
});

it("is fitted on the very evidence that it serves from", async () => {
  // Fitting once checked the shortened steps, and serving the steps as they were sent.
  const steps = [
    "**Step 1:**\u00a0Let us see. 3 * 12 = 38 pens.",
    "Onwards we go.",
    "Suppose not: 38 - 5 = 34.",
  ];
  const prm = await open();
  const { evidence, prepared, labels } = inspected(
    shownTo(prm.recipe, { ...pens, steps, labels: [false, true, false] }),
  );
  const { scores } = await prm.score(prepared, never);
  const served = (await prm.verify({ ...pens, steps }, never)).steps;
  expect([prepared.places, labels]).toEqual([
    [0, 2],
    [false, false],
  ]);
  expect(evidence.map((each, at) => withEvidence(prm.recipe.head, scores[at], each))).toEqual(
    prepared.places.map((at) => served[at].model_score),
  );
});
