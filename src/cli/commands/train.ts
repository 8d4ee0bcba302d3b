import { defaultCacheDir } from "../../core/cache-dir.js";
import { StepwiseError } from "../../core/errors.js";
import { DEFAULT_RUN_SECONDS } from "../../core/run-schema.js";
import { prmId } from "../../prm/manifest.js";
import { train } from "../../training/train.js";
import { command } from "../command.js";
import { type Flags, integer, kebab, number, repeated, text, toggle, withDefault } from "../flag.js";
import { cacheDir, json, threads, trainDevice } from "../shared-flags.js";
import { notify, print, throttledNotify } from "../terminal.js";
import { runOnlyFlags, trainRun } from "./train-run.js";

const FIT_SECONDS = 1800;

export const commonFlags = {
  data: repeated(text("file", "files of labelled steps, or of problems with worked solutions")),
  maxSeconds: number(
    `a limit on the time spent in updates; reaching it is no failure (default: ${DEFAULT_RUN_SECONDS}, or ${FIT_SECONDS} with --out)`,
  ),
  seed: integer("repeats a run (default: random, or 0 with --out)", 0, 0xffff_ffff),
  trainDevice,
  threads,
  cacheDir,
  json,
};

const fitOnlyFlags = {
  evidenceData: repeated(text("file", "more data, for the evidence head alone")),
  restyle: toggle("join short labelled steps into paragraphs, in the styles of LLMs"),
  out: text("folder", "where the model goes; it must be new or empty"),
  name: withDefault("custom", text("name", "what the PRM is called")),
  base: withDefault(
    "HuggingFaceTB/SmolLM2-135M",
    text("model", "a Llama or Qwen2 model's hub name or folder, or a PRM's folder to go on from"),
  ),
  layers: withDefault(4, integer("how many of the base model's layers to keep", 1)),
  frozenLayers: withDefault(1, integer("how many of the lowest layers stay as they are")),
  epochs: withDefault(1, integer("passes over the data", 1)),
  maxTokens: integer("a limit on the tokens trained on; at 0, only the evidence head is fitted"),
  learningRate: withDefault(2e-4, number("the peak learning rate", 0, 1)),
  threshold: number(
    "the score under which a step is an error (default: the best on held-out problems)",
    0,
    1,
  ),
};

function labelled<Fs extends Flags>(label: string, flags: Fs): Fs {
  const entries = Object.entries(flags).map(([name, flag]) => [
    name,
    { ...flag, help: `${label}: ${flag.help}` },
  ]);
  return Object.fromEntries(entries);
}

export const trainCommand = command({
  usage: "train",
  description:
    "Refresh the live PRM by the adversarial game, and promote the result if it passes the gate. " +
    "With --out, fit a new PRM to step labels instead",
  flags: { ...commonFlags, ...labelled("refresh", runOnlyFlags), ...labelled("fit", fitOnlyFlags) },
  async run(settings, _args, signal, typed) {
    const { out } = settings;
    // Variables and the config file serve other commands too, so only what was typed can be out of place.
    const stray = typed.find((name) => name in (out === undefined ? fitOnlyFlags : runOnlyFlags));
    if (stray) {
      const remedy =
        out === undefined
          ? "only with --out, which fits a new PRM"
          : "only without --out, to a refresh of the live PRM";
      throw new StepwiseError(
        "invalid_config",
        `--${kebab(stray)} applies ${remedy}. Remove it, or see --help.`,
      );
    }
    if (out === undefined) return trainRun(settings, signal);
    if (settings.data.length === 0) {
      throw new StepwiseError("invalid_config", `--data is needed with --out: ${commonFlags.data.help}.`);
    }

    const progress = throttledNotify(10);
    const manifest = await train(
      {
        ...settings,
        out,
        seed: settings.seed ?? 0,
        maxSeconds: settings.maxSeconds ?? FIT_SECONDS,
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
    print(`Wrote ${prmId(manifest)} to ${out}. Its manifest.json has the figures on held-out problems.`);
    print(`Serve it with: stepwise serve --prm ${out}`);
  },
});
