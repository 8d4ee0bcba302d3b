import { limits } from "../../../core/limits.js";
import { integer, number, required, secret, text, toggle, withDefault } from "../../flag.js";
import { json, prmFlags, solverFlags } from "../../shared-flags.js";

export const labelFlags = {
  out: required(text("file", "where the rows go, as JSON Lines; the same command resumes it")),
  results: text("file", "where work is saved as it ends (default: --out, with .progress added)"),
  budget: integer(
    "begin no solution once labelling has spent this many output tokens, in all runs on the file",
    1,
  ),
  seed: withDefault(0, integer("repeats the run")),
  temperature: withDefault(0.8, number("the solver's sampling temperature", 0, 2)),
  maxSampleTokens: withDefault(
    limits.thinkerTokens,
    integer("the most output tokens in one completion", 1, limits.sampleTokens),
  ),
  concurrency: withDefault(4, integer("solutions labelled at once", 1, 1024)),
  json,
  ...solverFlags,
  ...prmFlags,
};

export const fileFlags = {
  samples: integer("label this many of the solver's solutions to each problem, not the file's", 1, limits.k),
  leastSure: toggle("label the steps that the PRM is least sure of, the most doubtful first"),
  ...labelFlags,
};

export const rolloutFlags = {
  rollouts: withDefault(8, integer("completions from each step", 1, limits.k)),
};

export const judgeFlags = {
  judgeUrl: {
    ...solverFlags.solverUrl,
    help: "the judge's OpenAI-compatible base URL (default: the solver's)",
  },
  judgeModel: text("model", "the model that judges (default: the solver, or the first at --judge-url)"),
  judgeKey: secret("the judge's API key (default: the solver's, but only without --judge-url)"),
  judgeConcurrency: integer("the most calls that the judge gets at once (default: 16)", 1, 4096),
  judgeMaxTokens: withDefault(
    limits.thinkerTokens,
    integer("the most output tokens in one of its replies", 1, limits.sampleTokens),
  ),
};
