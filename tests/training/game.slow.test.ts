import { expect, onTestFinished, test } from "vitest";
import { logit, mean } from "../../src/core/numbers.js";
import { Random } from "../../src/core/random.js";
import { generateWordProblem } from "../../src/label/formal/word-problems.js";
import { BUNDLED_PRM } from "../../src/prm/manifest.js";
import { Discriminator } from "../../src/training/game/discriminator.js";
import { examplesOf } from "../../src/training/game/example.js";
import { rounds } from "../../src/training/game/game.js";
import { playGame } from "../../src/training/game/play.js";
import { probeSolutions } from "../../src/training/game/probes.js";
import { setUpGame } from "../../src/training/game/setup.js";
import { bundledManifest, headFolder, never, openOnCpu, pens, scratchFolder } from "../support/prm.js";
import { TINY_PRM, tinyManifest } from "../support/tiny-prm.js";

const random = new Random(0);
const problems = (count) => Array.from({ length: count }, () => generateWordProblem(random));
const unseen = probeSolutions(problems(30), 0).flatMap((solution) => examplesOf(solution, false));
const options = {
  base: BUNDLED_PRM,
  worked: problems(400),
  labelled: [],
  formal: [],
  generator: "edits",
  trainLayers: 0,
  maxSeconds: 60,
  device: "cpu",
  seed: 0,
};

/** The bundled PRM as it was before it played, and so with something left to learn. */
const unplayed = () => headFolder({ evidence: { ...bundledManifest.evidence, suspicion: undefined } });

async function play(setup, count) {
  const played = [];
  for await (const round of rounds(setup, never)) if (played.push(round) === count) break;
  return played;
}

async function margin({ prm }) {
  const logits = await prm.logits(unseen, never);
  const meanOf = (correct) => mean(logits.filter((_, at) => unseen[at].correct === correct));
  return meanOf(true) - meanOf(false);
}

test("the generator learns to fool a PRM that stands still", async () => {
  const setup = await setUpGame(options, never);
  setup.prm = await Discriminator.load({ ...options, learning: { learning_rate: 0, epochs: 1 } }, never);
  const before = await margin(setup);
  const fooled = (await play(setup, 24)).map((round) => round.fooled);
  expect(mean(fooled.slice(-4))).toBeGreaterThan(mean(fooled.slice(0, 2)) + 0.1);
  expect(await margin(setup)).toBe(before);
});

test("the PRM learns to catch errors in problems that it has not seen, and generated ones leave its evidence alone", async () => {
  const setup = { ...(await setUpGame({ ...options, base: unplayed() }, never)), restyled: undefined };
  const before = await margin(setup);
  await play(setup, 8);
  expect(await margin(setup)).toBeGreaterThan(before + 0.1);
  expect(setup.prm.head().weights).toEqual(bundledManifest.evidence.weights);
});

test("labelled solutions teach it where no step can be edited", async () => {
  const labelled = ["The claim is hard but holds.", "The claim is hard and holds."].map((step, at) => ({
    problem: "Prove the claim.",
    steps: [step],
    labels: [at === 0],
  }));
  const setup = await setUpGame({ ...options, worked: [], labelled }, never);
  await play(setup, 2);
  const { evidence } = bundledManifest;
  expect(setup.prm.head().weights.doubts).toBeGreaterThan(evidence.weights.doubts);
});

test("a PRM with a frozen network gains a head, and then serves the scores that it would play with", async () => {
  const [out, ignore] = [scratchFolder(), () => {}];
  const hooks = { notify: ignore, onRound: ignore, onExport: ignore };
  const { manifest } = await playGame(
    { ...options, ...hooks, base: TINY_PRM, out, threads: 1, maxSeconds: 0 },
    never,
  );
  expect(manifest).toMatchObject({
    network: tinyManifest.network,
    evidence: { network: 1 },
    training: { game: { rounds: 1, layers: 0 } },
  });
  expect(manifest.evidence.suspicion.scale).toBeGreaterThan(0);

  const prm = await Discriminator.load({ ...options, base: out, threads: 1 }, never);
  const verifier = await openOnCpu({ folder: out });
  onTestFinished(() => Promise.all([prm.network.close(), verifier.close()]));
  const { steps } = await verifier.verify(pens, never);
  expect(await prm.logits(prm.examplesOf({ ...pens, labels: [false, true] }), never)).toEqual(
    steps.map(({ model_score }) => expect.closeTo(logit(model_score), 4)),
  );
});
