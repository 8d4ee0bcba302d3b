import { expect, it } from "vitest";
import { fitLogistic, predict } from "../../src/core/logistic.js";
import { Random } from "../../src/core/random.js";

it("recovers the model that made the labels", () => {
  const random = new Random(0);
  const truth = { bias: 4, weights: [2, -1] };
  const examples = Array.from({ length: 20_000 }, () => {
    const features = [4 * random.next() - 2, 4 * random.next() + 3];
    return { features, label: random.chance(predict(truth, features)) };
  });
  const { bias, weights } = fitLogistic(examples, 1);

  expect(weights).toEqual([expect.closeTo(2, 1), expect.closeTo(-1, 1)]);
  expect(bias).toBeCloseTo(4, 0);
});

it("settles where the classes separate, and shares a weight between features that are one", () => {
  const examples = [-30, -20, 20, 30].map((x) => ({ features: [x, x, 7], label: x > 0 }));
  const model = fitLogistic(examples, 1);
  const [weight, twin, constant] = model.weights;

  // At the minimum, the pull of the examples on a weight equals its penalty.
  const pull = examples.reduce(
    (total, e) => total + e.features[0] * (e.label - predict(model, e.features)),
    0,
  );
  expect(pull).toBeCloseTo(weight, 6);
  expect([twin, constant]).toEqual([expect.closeTo(weight, 6), expect.closeTo(0, 12)]);
});

it("gives a finite model for labels that are all alike, and for none", () => {
  const alike = fitLogistic(
    [1, 2, 3].map((x) => ({ features: [x], label: true })),
    1,
  );

  expect(alike.bias).toBeCloseTo(3 * (1 - predict(alike, [2])), 6);
  expect(predict(fitLogistic([], 1), [2])).toBe(0.5);
});
