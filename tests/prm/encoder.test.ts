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
  const ids = encoder.step(step);
  expect(ids.indexOf(IM_END)).toBe(ids.length - 1);
});
