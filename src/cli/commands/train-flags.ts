import { DEFAULT_RUN_SECONDS } from "../../core/run-schema.js";
import { integer, number, repeated, text, toggle, withDefault } from "../flag.js";
import { cacheDir, json, prmFlags, runFlags, solverFlags, threads, trainDevice } from "../shared-flags.js";

export const FINE_TUNING = {
  base: "HuggingFaceTB/SmolLM2-135M",
  layers: 4,
  frozenLayers: 1,
  epochs: 1,
  learningRate: 2e-4,
  maxSeconds: 1800,
};

export const commonFlags = {
  data: repeated(
    text("file", "files of labelled steps, of solutions with outcomes, or of problems with worked solutions"),
  ),
  maxSeconds: number(
    `a limit on the time spent in updates, or in reading for a head; reaching it is no failure (default: ${DEFAULT_RUN_SECONDS}, ${FINE_TUNING.maxSeconds} with --fine-tune, or else none with --out)`,
  ),
  seed: integer("repeats a run (default: random, or 0 with --out)", 0, 0xffff_ffff),
  prms: prmFlags.prms,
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
  base: text(
    "model",
    `what the head is fitted over: whatever --prm may be (default: stepwise-small, or ${FINE_TUNING.base} with --fine-tune)`,
  ),
  device: prmFlags.device,
  fineTune: toggle("train the base's layers first, in Python; each of the next five flags implies it"),
  layers: integer(`how many of the base model's layers to keep (default: ${FINE_TUNING.layers})`, 1),
  frozenLayers: integer(
    `how many of the lowest layers stay as they are (default: ${FINE_TUNING.frozenLayers})`,
  ),
  epochs: integer(`passes over the data (default: ${FINE_TUNING.epochs})`, 1),
  maxTokens: integer("a limit on the tokens trained on; at 0, no layer is trained"),
  learningRate: number(`the peak learning rate (default: ${FINE_TUNING.learningRate})`, 0, 1),
  threshold: number(
    "the score under which a step is an error (default: the best on held-out problems)",
    0,
    1,
  ),
};

const { cacheDir: _, ...ofSolver } = solverFlags;

export const runOnlyFlags = {
  prm: prmFlags.prm,
  dataDir: prmFlags.dataDir,
  ...runFlags,
  ...ofSolver,
  promote: withDefault(true, toggle("make a candidate that passes the gate live")),
};
