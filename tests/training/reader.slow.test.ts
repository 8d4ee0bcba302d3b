import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { logit } from "../../src/core/numbers.js";
import { packagePath } from "../../src/core/package-path.js";
import { folderOf } from "../../src/store/by-name.js";
import { openFrozen } from "../../src/training/frozen.js";
import { Discriminator } from "../../src/training/game/discriminator.js";
import { refresh } from "../../src/training/refresh.js";
import { filesIn, startHub } from "../support/hub.js";
import { never, openOnCpu, pens, scratchFolder } from "../support/prm.js";

const published = filesIn(packagePath("tests/store/trl-prm"));
const config = { ...JSON.parse(String(published["config.json"])), architectures: ["Qwen2ForCausalLM"] };
const CHAT =
  "{% for m in messages %}<s>{{ m.role }}\n{{ m.content }}<pad>\n{% endfor %}" +
  "{% if add_generation_prompt %}<s>assistant\n{% endif %}";

test("a run on a reader trains a probe, judges it on less text, and keeps what it read for the next", async () => {
  await startHub({
    ...published,
    "config.json": JSON.stringify({ ...config, tie_word_embeddings: true }),
    "chat_template.jinja": CHAT,
  });
  const ignore = () => {};
  const machine = { cacheDir: scratchFolder(), device: "cpu", threads: 1, notify: ignore };
  const [base, out] = [await folderOf("someone/Tiny-Instruct", machine, never), scratchFolder()];
  const run = { base, out, data: [], gateData: [], generator: "edits", seed: 0, maxSeconds: 0 };
  const { manifest, gate } = await refresh({ ...machine, ...run, onPhase: ignore, onRound: ignore }, never);
  expect(manifest.evidence).toMatchObject({ signals: { probe: expect.any(String) } });
  expect(manifest.evidence.suspicion).toBeUndefined();
  expect(gate.suites[0].candidate).not.toBe(gate.suites[0].live);
  expect(gate.held_out.problems).toSatisfy((count) => count >= 20 && count < gate.held_out.available);

  const prm = await Discriminator.load({ ...machine, base: out, trainLayers: 0, seed: 0 }, never);
  const [verifier, parent] = [await openOnCpu({ folder: out }), await openFrozen(base, machine, never)];
  onTestFinished(() => Promise.all([prm.network.close(), verifier.close(), parent.close()]));
  const examples = prm.examplesOf({ ...pens, labels: [false, true] });
  expect(await prm.logits(examples, never)).toEqual(
    (await verifier.verify(pens, never)).steps.map(({ model_score }) =>
      expect.closeTo(logit(model_score), 1),
    ),
  );
  expect((await parent.score(examples[1], never)).usage.prm_tokens).toBe(0);
  expect(readdirSync(join(machine.cacheDir, "features"))).toHaveLength(1);
});
