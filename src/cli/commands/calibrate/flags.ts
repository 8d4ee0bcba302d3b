import { limits } from "../../../core/limits.js";
import { integer, number, type Settings, text, toggle, withDefault } from "../../flag.js";
import { searchFlags } from "../../search-flags.js";
import { answerPattern, json, prmFlags, solverFlags } from "../../shared-flags.js";

export const RECORDED_K = 16;
export const LARGEST_POOL_K = 32;

export const flags = {
  goalAccuracy: number(
    "the accuracy to reach, in percent (default: within a point of a vote of all k samples)",
    1,
    100,
  ),
  goalTokens: number("the most output tokens for a problem, on average", 1),
  goalSeconds: number("the longest wait for a problem, on average", 0.001),
  k: integer(
    `the most samples for a problem (default: ${RECORDED_K}, or a pool's own, up to ${LARGEST_POOL_K})`,
    2,
    limits.k,
  ),
  out: withDefault(
    "calibrated.yaml",
    text("file", "the config file to write; the charts and the pool go beside it"),
  ),
  overwrite: toggle("replace those files where they exist"),
  results: text("file", "save each sample and score here, and resume from it (default: in the cache folder)"),
  limit: integer("use a seeded sample of this many problems", 1),
  seed: withDefault(0, integer("repeats the samples, the split and the intervals")),
  shuffles: withDefault(8, integer("orders in which each problem's samples are replayed", 1, 1000)),
  temperature: searchFlags.temperature,
  maxSampleTokens: searchFlags.maxSampleTokens,
  answerPattern,
  json,
  ...prmFlags,
  ...solverFlags,
};
export type CalibrateSettings = Settings<typeof flags>;
