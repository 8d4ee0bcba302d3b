import { limits } from "../../core/limits.js";
import { SelectionRule, SolveRequest, StrategyName } from "../../core/solve-schema.js";
import { validate } from "../../core/validate.js";
import { solve } from "../../search/solve.js";
import { command } from "../command.js";
import { choice, integer, number } from "../flag.js";
import { withModels } from "../open-models.js";
import { renderSolveResult } from "../render.js";
import { aggregate, json, prmFlags, solverFlags } from "../shared-flags.js";
import { print } from "../terminal.js";
import { readTextArgument } from "../text-argument.js";

export const solveCommand = command({
  usage: "solve <problem>",
  description: "Search for the best solution. The problem is a text, a file, or - for standard input",
  flags: {
    strategy: choice(StrategyName.options, "how to search"),
    k: integer("effort: about the output of this many whole samples (default: 8)", 1, limits.k),
    select: choice(SelectionRule.options, "how the winner is chosen"),
    aggregate,
    maxTokens: integer("a hard limit on the solver's output, in all", 1),
    maxSeconds: number("a hard limit on the time"),
    maxSampleTokens: integer(
      "the most output tokens in one solution (default: 2048)",
      1,
      limits.sampleTokens,
    ),
    temperature: number("the solver's sampling temperature (default: 0.8)", 0, 2),
    seed: integer("repeats a search"),
    json,
    ...prmFlags,
    ...solverFlags,
  },
  async run(settings, [argument = ""], signal) {
    const { strategy, k, select, aggregate, temperature, seed } = settings;
    const problem = (await readTextArgument(argument, signal)).replace(/\r\n?/g, "\n").trim();
    const budget = { max_tokens: settings.maxTokens, max_seconds: settings.maxSeconds };
    const input = { problem, strategy, k, select, aggregate, temperature, seed, budget };
    const request = validate(
      SolveRequest,
      { ...input, max_sample_tokens: settings.maxSampleTokens },
      { subject: "The input" },
    );
    const result = await withModels(settings, (models) => solve(request, models, signal));
    print(settings.json ? JSON.stringify(result) : renderSolveResult(result));
  },
});
