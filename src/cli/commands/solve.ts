import { SolveRequest } from "../../core/solve-schema.js";
import { validate } from "../../core/validate.js";
import { solve } from "../../search/solve.js";
import { command } from "../command.js";
import { integer } from "../flag.js";
import { withModels } from "../open-models.js";
import { renderSolveResult } from "../render.js";
import { searchFlags, searchOptions } from "../search-flags.js";
import { json, prmFlags, solverFlags } from "../shared-flags.js";
import { print } from "../terminal.js";
import { readTextArgument } from "../text-argument.js";

export const solveCommand = command({
  usage: "solve <problem>",
  description: "Search for the best solution. The problem is a text, a file, or - for standard input",
  flags: {
    ...searchFlags,
    seed: integer("repeats a search"),
    json,
    ...prmFlags,
    ...solverFlags,
  },
  async run(settings, [argument = ""], signal) {
    const problem = (await readTextArgument(argument, signal)).replace(/\r\n?/g, "\n").trim();
    const request = validate(SolveRequest, { problem, ...searchOptions(settings) }, { subject: "The input" });
    const result = await withModels(settings, (models) => solve(request, models, signal));
    print(settings.json ? JSON.stringify(result) : renderSolveResult(result));
  },
});
