import { limits } from "../../../core/limits.js";
import { SelectionRule, StrategyName } from "../../../core/solve-schema.js";
import { rootPath, type Solver } from "../../../core/solver.js";
import { readProblems } from "../../../eval/data/problems.js";
import { sample } from "../../../eval/sample.js";
import { solveReport } from "../../../eval/solve/report.js";
import { solveProblems } from "../../../eval/solve/run.js";
import { command } from "../../command.js";
import { choice, integer, number, withDefault } from "../../flag.js";
import { asSolverFlags, withModels } from "../../open-models.js";
import { aggregate, prmFlags, solverFlags } from "../../shared-flags.js";
import { evalFlags, prepareRun, publish } from "./harness.js";
import { renderSolve, solveCharts } from "./solve-view.js";

export const solveCommand = command({
  usage: "solve <file>",
  description: "Search each problem of a set, beside a vote that spends as many solver tokens",
  flags: {
    ...evalFlags,
    strategy: withDefault("auto", choice(StrategyName.options, "how to search")),
    k: withDefault(8, integer("effort: about the output of this many whole samples", 1, limits.k)),
    select: choice(SelectionRule.options, "how the winner is chosen"),
    aggregate,
    maxTokens: integer("a hard limit on the solver's output in one search", 1),
    maxSampleTokens: integer("the most output tokens in one solution (default: 2048)", 1),
    maxSeconds: number("a hard limit on the time of one search"),
    temperature: number("the solver's sampling temperature (default: 0.8)", 0, 2),
    concurrency: withDefault(1, integer("problems searched at once", 1, 1024)),
    ...prmFlags,
    ...solverFlags,
  },
  async run(given, [file = ""], signal) {
    const settings = asSolverFlags(given);
    const { limit, seed, strategy, k, select, temperature } = settings;
    const problems = sample(await readProblems(file), limit, seed);
    const asked = {
      strategy,
      k,
      select,
      temperature,
      seed,
      max_sample_tokens: settings.maxSampleTokens,
      budget: { max_tokens: settings.maxTokens, max_seconds: settings.maxSeconds },
    };
    const solverSetup = [settings.solverUrl, settings.solverModel, settings.solverDialect];
    const report = await withModels(settings, async (models) => {
      if (settings.solverUrl && !settings.solverModel) await learnName(models.solver, signal);
      const search = { ...asked, aggregate: settings.aggregate ?? models.aggregate };
      const options = { ...(await prepareRun(settings, "problems")), search, solverSetup };
      const rows = await solveProblems(problems, models, options, signal);
      return {
        prm: models.verifier.id,
        solver: models.solver.name,
        request: search,
        ...solveReport(rows, seed),
      };
    });
    await publish(settings, report, renderSolve, solveCharts);
  },
});

/** A server names its model on the first call. Saved results are keyed by that name, as a URL may change models. */
async function learnName(solver: Solver, signal: AbortSignal): Promise<void> {
  const options = { n: 1, until: "end", maxTokens: 1, temperature: 0, onUsage: () => {} } as const;
  await Promise.all(solver.extend(rootPath("What is 1 + 1?"), options, signal));
}
