import type { z } from "zod";
import { limits } from "../core/limits.js";
import { SearchDefaults, SelectionRule, type SolveRequest, StrategyName } from "../core/solve-schema.js";
import { validate } from "../core/validate.js";
import { defaultsFor } from "../search/defaults.js";
import { isMap, parseYaml } from "./config-file.js";
import { choice, type Flag, integer, number, type Settings, toggle, withDefault } from "./flag.js";
import { aggregate, answerPattern } from "./shared-flags.js";

export const searchDefaults: Flag<SearchDefaults> = {
  help: "options for every search that does not give its own, such as '{k: 16, lead: 4}'",
  placeholder: "yaml",
  expects: "a map of a search's options",
  parse: (text) => readDefaults(parseYaml(text, "`search-defaults`")),
  parseMap: readDefaults,
};

function readDefaults(map: unknown): SearchDefaults {
  return validate(SearchDefaults, typed(map), { code: "invalid_config", subject: "`search-defaults`" });
}

/** Every value in the YAML is a text. */
function typed(value: unknown): unknown {
  if (value === "true" || value === "false") return value === "true";
  if (!isMap(value)) return number("", Number.NEGATIVE_INFINITY).parse(String(value)) ?? value;
  return Object.fromEntries(
    Object.entries(value).map(([name, each]) => [name.replaceAll("-", "_"), typed(each)]),
  );
}

/** The options of POST /solve. */
export const searchFlags = {
  strategy: choice(StrategyName.options, "how to search, by default auto"),
  k: integer("effort: about the output of this many whole samples (default: 8)", 1, limits.k),
  searchDefaults,
  select: choice(SelectionRule.options, "how the winner is chosen"),
  aggregate,
  answerPattern,
  repair: withDefault(false, toggle("put a check's value in place of a refuted one, and go on")),
  cancelRefuted: withDefault(false, toggle("stop a sample soon after a refuted step")),
  maxTokens: integer("a hard limit on the solver's output in one search", 1),
  maxSeconds: number("a hard limit on the time of one search"),
  maxSampleTokens: integer(
    "the most output tokens in one solution (default: the solver's own limit)",
    1,
    limits.sampleTokens,
  ),
  maxSteps: integer("the greatest depth of a step search (default: 40)", 1, limits.steps),
  temperature: number("the solver's sampling temperature (default: its own)", 0, 2),
  beamWidth: integer("beam and dvts: paths kept at each depth (default: k / 4)", 1, limits.k),
  branching: integer("mcts: steps sampled at each expansion (default: 2)", 1, limits.k),
  exploration: number("mcts: weight of the bonus for little-visited nodes (default: 0.5)", 0, 100),
  resampleTemperature: number("particle: lower follows the scores more closely (default: 1)", 0.01, 100),
};

export function searchOptions(
  settings: Settings<typeof searchFlags> & { readonly seed: number | undefined },
): Omit<z.input<typeof SolveRequest>, "problem"> & Pick<SolveRequest, "strategy" | "k"> {
  const defaults = defaultsFor(settings.strategy, settings.searchDefaults);
  const { aggregate, repair, temperature = defaults.temperature, branching, exploration, seed } = settings;
  const { strategy = defaults.strategy ?? "auto", k = defaults.k ?? 8, select = defaults.select } = settings;
  return {
    ...defaults,
    ...{ strategy, k, select, aggregate, repair, temperature, branching, exploration, seed },
    answer_pattern: settings.answerPattern ?? defaults.answer_pattern,
    cancel_refuted: settings.cancelRefuted,
    budget: { max_tokens: settings.maxTokens, max_seconds: settings.maxSeconds },
    max_sample_tokens: settings.maxSampleTokens ?? defaults.max_sample_tokens,
    max_steps: settings.maxSteps,
    beam_width: settings.beamWidth,
    resample_temperature: settings.resampleTemperature,
  };
}
