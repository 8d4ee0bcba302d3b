import { describe, expect, test } from "vitest";
import { logit, sum } from "../../src/core/numbers.js";
import { Random } from "../../src/core/random.js";
import { withEvidence } from "../../src/prm/evidence-head.js";
import { EditPolicy } from "../../src/training/game/learning/edit-policy.js";
import { OptimisticAdam, Parameter } from "../../src/training/game/learning/optimistic-adam.js";
import { advantagesOf, draw, logSoftmax, ppoLoss } from "../../src/training/game/learning/ppo.js";
import { Probe } from "../../src/training/game/learning/probe.js";
import { Suspicion } from "../../src/training/game/learning/suspicion.js";
import { TrainableHead } from "../../src/training/game/learning/trainable-head.js";
import { consistencyLoss, drawVerdicts, verdictLoss } from "../../src/training/game/learning/verdicts.js";
import { bundledManifest } from "../support/prm.js";

const learning = { kl_weight: 0.3, entropy_weight: 0.2 };
const random = new Random(0);
const noise = (length) => Array.from({ length }, () => 2 * random.next() - 1);

/** By central differences, for each of `values`, which `loss` reads. */
function expectGradient(gradient, values, loss, indexes = [...values.keys()]) {
  const found = indexes.map((at) => gradient[at]);
  const expected = indexes.map((at) => {
    const kept = values[at];
    const [up, down] = [1e-6, -1e-6].map((step) => {
      values[at] = kept + step;
      return loss();
    });
    values[at] = kept;
    return expect.closeTo((up - down) / 2e-6, 6);
  });
  expect(found).toEqual(expected);
  expect(found.some((slope) => Math.abs(slope) > 1e-3)).toBe(true);
}

/** Drawn from another policy than the one that is updated, so that some draws are clipped. */
function choiceAmong(actions) {
  const draws_G = Array.from({ length: 12 }, () => draw(noise(actions), random));
  return { logReference_A: logSoftmax(noise(actions)), draws_G, advantage_G: noise(12) };
}

describe("the gradient is that of finite differences, for", () => {
  test("PPO", () => {
    const [logits, choice] = [noise(5), choiceAmong(5)];
    const { gradient_A, clip_fraction } = ppoLoss(logits, choice, learning);
    expect(clip_fraction).toSatisfy((share) => share > 0 && share < 1);
    expectGradient(gradient_A, logits, () => ppoLoss(logits, choice, learning).loss);
  });

  test("the edit policy", () => {
    const policy = new EditPolicy(6, random);
    policy.parameters[1].values.set(noise(32));
    const choices = [
      [[0, 1], [1, 1, 2], [3]],
      [[4], [0, 5]],
    ].map((traits_A) => ({ traits_A, ...choiceAmong(traits_A.length) }));
    policy.loss(choices, learning);
    for (const [{ values }, gradient] of policy.parameters.map((each) => [each, each.gradient.slice()]))
      expectGradient(gradient, values, () => policy.loss(choices, learning).loss);
  });

  test("the PRM's verdicts, and its consistency", () => {
    const logits = noise(20);
    const verdicts = drawVerdicts(
      noise(20),
      noise(20),
      noise(20).map((each) => each > 0),
      random,
    );
    for (const lossOf of [
      () => verdictLoss(logits, verdicts, learning),
      () => consistencyLoss(logits, { rise: 2, fall: 0.5 }),
    ])
      expectGradient(lossOf().slope_B, logits, () => lossOf().loss);
  });

  test.each([false, true])("the head, on a step that was generated: %s", (generated) => {
    const head = new TrainableHead(bundledManifest.evidence, new Suspicion(bundledManifest.evidence));
    const step = {
      generated,
      evidence: {
        length: 0.7,
        doubts: 2,
        calculations: [
          [1, 2, 2],
          [2, 3],
        ],
      },
    };
    head.backward(step, 1.5);
    const [evidence, bias, traits] = head.parameters;
    const loss = () => 1.5 * head.logit(step);
    expectGradient(bias.gradient, bias.values, loss);
    expectGradient(traits.gradient, traits.values, loss, [0, 1, 2, 3]);
    if (generated) expect(evidence.gradient.some(Boolean)).toBe(false);
    else expectGradient(evidence.gradient, evidence.values, loss);
  });
});

test("the head that trains is the head that serves, and keeps what it does not train", () => {
  const start = { ...bundledManifest.evidence, signals: { surprisal: -0.5 } };
  const evidence = { length: 0.7, doubts: 2, calculations: [[1, 2, 2], [9]] };
  const head = new TrainableHead(start, new Suspicion(start));
  expect(start.bias + head.logit({ evidence })).toBeCloseTo(logit(withEvidence(start, 0.5, evidence)), 9);
  expect(head.stored()).toEqual({
    ...start,
    suspicion: { ...start.suspicion, scale: expect.closeTo(start.suspicion.scale, 9) },
  });
});

test("a probe has the gradient of finite differences, and serves as it trained, on top of the probe that it had", () => {
  const states = () => Float32Array.from(noise(4), (each, at) => (at === 3 ? 7 : 5 + each * 10 ** at));
  const signals = {
    surprisal: -0.5,
    probe: Buffer.from(Float32Array.of(0.1, 0, -0.01, 0.2).buffer).toString("base64"),
  };
  const start = { bias: 0.3, network: 1, weights: {}, signals };
  const probe = new Probe(start, [states(), states(), states(), states()]);
  const [{ values, gradient }] = probe.parameters;
  const step = { evidence: {}, hidden: states() };
  values.set(noise(4));
  probe.backward(step, 1.5);
  expectGradient(gradient, values, () => 1.5 * probe.logit(step));

  const served = (head) => logit(withEvidence(head, 0.6, {}, { surprisal: 2, hidden: step.hidden }));
  expect(served({ ...start, ...probe.stored() })).toBeCloseTo(served(start) + probe.logit(step), 3);
});

test.each([
  [0.5, 1, -1],
  [0.25, 1, -1.2],
  [0.25, -1, 2],
  [1, -1, 0.8],
])("PPO's loss at a chance of 0.5 that was %d, with an advantage of %d, is %d", (was, advantage, loss) => {
  const choice = {
    logReference_A: [0, 0],
    draws_G: [{ action: 0, oldLogProb: Math.log(was) }],
    advantage_G: [advantage],
  };
  expect(ppoLoss([0, 0], choice, { kl_weight: 0, entropy_weight: 0 }).loss).toBeCloseTo(loss);
});

test("actions are drawn by their chances, and equal rewards give no advantage", () => {
  const drawn = Array.from({ length: 4_000 }, () => draw([0.1, 0.2, 0.7].map(Math.log), random).action);
  const shares = [0, 1, 2].map((action) => drawn.filter((each) => each === action).length / drawn.length);
  expect(shares).toEqual([0.1, 0.2, 0.7].map((share) => expect.closeTo(share, 1)));
  expect(advantagesOf([1, 1])).toEqual([0, 0]);
  expect(advantagesOf([1, 0])).toEqual([1, -1].map((each) => expect.closeTo(each, 4)));
});

test("in rock, paper, scissors, Adam circles and optimistic Adam comes close", () => {
  function distanceLeft(optimism) {
    const players = [
      [1, 0, -0.5],
      [0, 0.5, -0.5],
    ].map((start) => new Parameter(start));
    const optimizers = players.map(
      (player) => new OptimisticAdam([player], { learning_rate: 0.03, optimism }),
    );
    const distances = Array.from({ length: 800 }, () => {
      const policies = players.map(({ values }) => logSoftmax([...values]).map(Math.exp));
      for (const [who, own] of policies.entries()) {
        const other = policies[1 - who];
        const cost = own.map((_, a) => other[(a + 1) % 3] - other[(a + 2) % 3]);
        const expected = sum(own.map((p, a) => p * cost[a]));
        for (const [a, p] of own.entries()) players[who].gather(a, p * (cost[a] - expected));
        optimizers[who].step();
      }
      return Math.hypot(...policies.flat().map((p) => p - 1 / 3));
    });
    return Math.max(...distances.slice(-50)) / distances[0];
  }
  expect(distanceLeft(0)).toBeGreaterThan(1);
  expect(distanceLeft(1)).toBeLessThan(0.35);
});
