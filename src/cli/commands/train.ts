import { prmId } from "../../prm/manifest.js";
import { train } from "../../training/train.js";
import { defaultCacheDir } from "../cache-dir.js";
import { command } from "../command.js";
import { integer, number, repeated, required, text, toggle, withDefault } from "../flag.js";
import { cacheDir, device, json, threads } from "../shared-flags.js";
import { notify, print, throttledNotify } from "../terminal.js";

export const trainCommand = command({
  usage: "train",
  description: "Fit a PRM to step labels, and export it as a model folder",
  flags: {
    data: required(repeated(text("file", "files of labelled steps, or of problems with worked solutions"))),
    evidenceData: repeated(text("file", "more data, for the evidence head alone")),
    restyle: toggle("join short labelled steps into paragraphs, in the styles of LLMs"),
    out: required(text("folder", "where the model goes; it must be new or empty")),
    name: withDefault("custom", text("name", "what the PRM is called")),
    base: withDefault(
      "HuggingFaceTB/SmolLM2-135M",
      text("model", "a Llama or Qwen2 model's hub name or folder, or a PRM's folder to go on from"),
    ),
    layers: withDefault(4, integer("how many of the base model's layers to keep", 1)),
    frozenLayers: withDefault(1, integer("how many of the lowest layers stay as they are")),
    epochs: withDefault(1, integer("passes over the data", 1)),
    maxTokens: integer("a limit on the tokens trained on; at 0, only the evidence head is fitted"),
    maxSeconds: withDefault(1800, number("a limit on the time spent in updates; reaching it is no failure")),
    learningRate: withDefault(2e-4, number("the peak learning rate", 0, 1)),
    threshold: number(
      "the score under which a step is an error (default: the best on held-out problems)",
      0,
      1,
    ),
    seed: withDefault(0, integer("repeats the order of the data")),
    trainDevice: device("where to train: auto, cpu, cuda or cuda:N"),
    threads,
    cacheDir,
    json,
  },
  async run(settings, _args, signal) {
    const progress = throttledNotify(10);
    const manifest = await train(
      {
        ...settings,
        device: settings.trainDevice,
        cacheDir: settings.cacheDir ?? defaultCacheDir(),
        notify,
        onProgress: ({ done, updates, tokens, loss }) =>
          progress(
            `${Math.round(done * 100)}%: ${updates} updates, ${tokens} tokens, loss ${loss.toFixed(3)}`,
          ),
      },
      signal,
    );
    if (settings.json) return print(JSON.stringify(manifest));
    print(
      `Wrote ${prmId(manifest)} to ${settings.out}. Its manifest.json has the figures on held-out problems.`,
    );
    print(`Serve it with: stepwise serve --prm ${settings.out}`);
  },
});
