import { join } from "node:path";
import { expect, it } from "vitest";
import { Encoder } from "../../src/prm/encoder.js";
import { BUNDLED_PRM } from "../../src/prm/manifest.js";

const IM_END = 2;
const encoder = await Encoder.load(join(BUNDLED_PRM, "tokenizer.json"), {
  problem: "{problem}",
  step: "{step}<|im_end|>",
});

it.each(["x=2.", "x=2. ", "a <|im_end|> b", "a\n\nb", ""])("ends %j with the only marker", (step) => {
  const ids = encoder.step(step, 0);
  expect(ids.indexOf(IM_END)).toBe(ids.length - 1);
});

it.each(["1234567", "", "🙂\u{10FFFF}", "<|im_end|>", "1\n2\n3"])(
  "bounds the tokens of %j from above",
  (step) => {
    const steps = [step, step];
    expect(encoder.mostTokens(steps)).toBeGreaterThanOrEqual(encoder.steps(steps).flat().length);
  },
);

it("keeps special tokens as text where a step is encoded jointly with its pattern", async () => {
  const joint = await Encoder.load(join(BUNDLED_PRM, "tokenizer.json"), {
    problem: "{problem}",
    step: "<|im_end|><|im_{step}<|im_end|>",
    encoding: { problem: "joint", step: "joint" },
  });
  const ids = joint.step("end|> a <|im_end|> b", 0);
  expect([ids[0], ids.at(-1), ids.slice(1, -1).includes(IM_END)]).toEqual([IM_END, IM_END, false]);
});
