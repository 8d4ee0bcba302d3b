import { expect, it, onTestFinished } from "vitest";
import { withEvidence } from "../../src/prm/evidence-head.js";
import { BUNDLED_PRM, readManifest } from "../../src/prm/manifest.js";
import { stampManifest } from "../../src/store/model-folder.js";
import { inspected, shownTo } from "../../src/training/shown.js";
import { bundledManifest, headFolder, modelFolder, never, openOnCpu, pens } from "../support/prm.js";

const sound = { ...pens, steps: ["3 * 12 = 36 pens.", "36 - 5 = 31. The answer is 31."] };
const weighing = { ...bundledManifest.evidence, network: 0.3 };

async function open(folder = undefined) {
  const prm = await openOnCpu({ folder });
  onTestFinished(() => prm.close());
  return prm;
}

it("serves a head with no scorer, from a manifest alone", async () => {
  const prm = await open();
  const guess = { ...pens, steps: ["There are probably 50 pens.", "50 - 5 = 45. The answer is 45."] };
  const [right, wrong] = [await prm.verify(sound, never), await prm.verify(guess, never)];
  expect(right.score).toBeGreaterThan(wrong.score + 0.2);
  expect([right.usage.prm_tokens, prm.recipe.scorer]).toEqual([0, undefined]);
  await expect(readManifest(BUNDLED_PRM)).rejects.toThrow(/needs a PRM with a network/);
});

it("refuses a head over a scorer that it was not fitted on", async () => {
  const folder = modelFolder({});
  const own = await stampManifest(folder, { ...(await readManifest(folder)), evidence: weighing });
  expect((await readManifest(folder)).evidence.fitted_on).toBe(own.network);
  const probing = { ...weighing, network: 0, signals: { surprisal: 1 } };
  for (const evidence of [weighing, probing, { ...own.evidence, fitted_on: "another" }])
    await expect(open(modelFolder({ ...own, evidence }))).rejects.toThrow(/fitted on another network/);
  await expect(open(headFolder({ evidence: weighing }))).rejects.toThrow(/fitted on another network/);
});

it("takes its scope and trust from the manifest, under a version of their own", async () => {
  const prm = await open(headFolder({ scope: "any", trust: 1 }));
  const found = await prm.verify({ problem: "What does len('abc') return in Python?", steps: ["3"] }, never);
  expect(found).toMatchObject({ abstained: false, trust: 1 });
  expect(found.prm).not.toBe(`${bundledManifest.name}@${bundledManifest.version}`);
});

it.each([
  ["A box holds 12 pens. How many pens are in 7 boxes?", false, false],
  ["What is 17 * 23?", false, false],
  ["What’s 15% of 80?", false, false],
  ["2x + 3 = 7", false, false],
  ["sqrt(144)?", false, false],
  ["A 12 V battery drives 3 A through a resistor. What power does it dissipate?", true, false],
  ["A bond pays a 4% coupon on $5,000 and trades at $4,800. What is its yield?", true, false],
  ["A 12 V battery drives 3 A through a resistor. Its power is\nA. 4 W\nB. 36 W\nC. 9 W", true, true],
  ["What does len('abc') return in Python?", true, true],
  ["Who painted the ceiling of the Sistine Chapel?", true, true],
])("%j: `maths` abstains %j, and `quantitative` %j", async (problem, ...expected) => {
  const abstains = async (scope) =>
    (await (await open(headFolder({ scope }))).verify({ problem, steps: ["It is 3."] }, never)).abstained;
  expect([await abstains("maths"), await abstains("quantitative")]).toEqual(expected);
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
