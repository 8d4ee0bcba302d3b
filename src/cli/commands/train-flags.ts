import { DEFAULT_RUN_SECONDS } from "../../core/run-schema.js";
import { integer, number, repeated, text, toggle, withDefault } from "../flag.js";
import { cacheDir, json, prmFlags, runFlags, threads, trainDevice } from "../shared-flags.js";

export const FIT_SECONDS = 1800;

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

export const fitOnlyFlags = {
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

export const runOnlyFlags = {
  prm: prmFlags.prm,
  prms: prmFlags.prms,
  dataDir: prmFlags.dataDir,
  ...runFlags,
  promote: withDefault(true, toggle("make a candidate that passes the gate live")),
};
