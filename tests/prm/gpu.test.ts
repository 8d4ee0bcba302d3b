import { existsSync } from "node:fs";
import { expect, it } from "vitest";
import { never, pens, startScorer } from "../support/prm.js";

async function scoresOn(device) {
  const scorer = await startScorer({ device });
  try {
    // Siblings after a prefix take the cache and the tree mask as well.
    await scorer.score({ ...pens, steps: pens.steps.slice(0, 1) }, never);
    const siblings = [pens.steps[1], "38 + 5 = 43. ".repeat(40)].map((step) =>
      scorer.score({ ...pens, steps: [pens.steps[0], step] }, never),
    );
    return (await Promise.all(siblings)).flatMap(({ scores }) => scores);
  } finally {
    await scorer.close();
  }
}

it("scores on CUDA as on the CPU", async ({ skip }) => {
  const cuda = await scoresOn("cuda").catch((error) => {
    if (error.code !== "invalid_config" || process.env.STEPWISE_REQUIRE_GPU) throw error;
    const reason = existsSync("/dev/nvidiactl") ? "onnxruntime cannot use the GPU" : "there is no NVIDIA GPU";
    process.stderr.write(`The GPU test is skipped, as ${reason}. See docs/gpu.md.\n`);
    return skip(reason);
  });
  // CUDA multiplies float32 with a 10-bit mantissa (TF32) where the card can.
  expect(cuda).toEqual((await scoresOn("cpu")).map((score) => expect.closeTo(score, 2)));
});
