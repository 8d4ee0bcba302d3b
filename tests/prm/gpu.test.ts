import { copyFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { packagePath } from "../../src/core/package-path.js";
import { readManifest, writeManifest } from "../../src/prm/manifest.js";
import { never, pens, startScorer } from "../support/prm.js";
import { randomNetwork } from "../support/random-network.js";

const TINY = packagePath("tests/formats/format-1/root");

async function randomPrm(dtype) {
  const { vocab_size } = JSON.parse(readFileSync(join(TINY, "config.json"), "utf8"));
  const { folder, architecture } = await randomNetwork(dtype, { config: { vocab_size } });
  copyFileSync(join(TINY, "tokenizer.json"), join(folder, "tokenizer.json"));
  await writeManifest(folder, { ...(await readManifest(TINY)), architecture });
  return folder;
}

async function scoresOn(device, folder) {
  const scorer = await startScorer({ device, folder });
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

it.for(["float32", "float16"])("scores on CUDA as on the CPU, in %s", async (dtype, { skip }) => {
  const folder = await randomPrm(dtype);
  const cpu = await scoresOn("cpu", folder);
  const cuda = await scoresOn("cuda", folder).catch((error) => {
    if (error.code !== "invalid_config" || process.env.STEPWISE_REQUIRE_GPU) throw error;
    const reason = existsSync("/dev/nvidiactl") ? "onnxruntime cannot use the GPU" : "there is no NVIDIA GPU";
    process.stderr.write(`The GPU test is skipped, as ${reason}. See docs/guides/gpu.md.\n`);
    return skip(reason);
  });
  // CUDA multiplies float32 with a 10-bit mantissa (TF32) where the card can.
  expect(cuda).toEqual(cpu.map((score) => expect.closeTo(score, 2)));
});
