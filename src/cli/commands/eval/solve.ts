import { readProblems } from "../../../data/problems.js";
import { sample } from "../../../eval/sample.js";
import { chartsOfEach, type NamedSolveReport, solveCharts } from "../../../eval/solve/charts.js";
import { solveReport } from "../../../eval/solve/report.js";
import { solveProblems } from "../../../eval/solve/run.js";
import { command } from "../../command.js";
import { integer, withDefault } from "../../flag.js";
import { solverOptionsOf, withModels } from "../../open-models.js";
import { searchFlags, searchOptions } from "../../search-flags.js";
import { prmFlags, solverFlags } from "../../shared-flags.js";
import { notify } from "../../terminal.js";
import { evalFlags, prepareRun, publish } from "./harness.js";
import { renderEach, renderSolve } from "./solve-view.js";

export const solveCommand = command({
  usage: "solve <file>",
  description: "Search each problem of a set, beside a vote that spends as many solver tokens",
  notes:
    "A row has `problem` or `question`, and its answer as `answer`, `gold`, `final_answer` (with " +
    "any `unit`), or a `solution` with a box. `answer_type` or `type` may be MCQ, MCQ(multiple), " +
    "Integer or Numeric. A Numeric answer is right within 0.01, and several choices or " +
    "`is_multiple_answer` values are right only all together. A sentence after the problem tells " +
    "the solver the answer's form: `value`, `values`, `choice`, `choices`, `integer` or `decimal`.\n\n" +
    "`options` or `choices` is a list, a map by letter, or ARC's {label, text}. The right one is " +
    "`answer` or `answerKey`, as letters or its text, or `answer_index` (from 0). Beside `choices`, " +
    "an `answer` that is a number is an index, as in MMLU.\n\n" +
    "For `majority` and a plain `best_of_k`, the vote is on the search's own samples. With several " +
    'strategies, --json prints {"reports": [...]}.',
  flags: {
    ...evalFlags,
    ...searchFlags,
    strategy: {
      ...searchFlags.strategy,
      help: `${searchFlags.strategy.help}; may be repeated`,
      repeats: true,
    },
    concurrency: withDefault(1, integer("problems searched at once", 1, 1024)),
    ...prmFlags,
    ...solverFlags,
  },
  async run(settings, [file = ""], signal) {
    const { url, model, dialect } = solverOptionsOf(settings);
    const { limit, seed } = settings;
    const problems = sample(await readProblems(file, notify), limit, seed);
    const solverSetup = [url, model, dialect];
    const reports = await withModels(settings, async (models) => {
      // Saved results are keyed by the model's name, as a URL may change models.
      await models.solver.findName?.(signal);
      const aggregate = settings.aggregate ?? models.aggregate;
      const done: NamedSolveReport[] = [];
      for (const strategy of new Set(settings.strategy.length > 0 ? settings.strategy : [undefined])) {
        const search = { ...searchOptions({ ...settings, strategy }), aggregate };
        const options = { ...(await prepareRun(settings, "problems")), search, solverSetup };
        const rows = await solveProblems(problems, models, options, signal);
        done.push({
          prm: models.verifier.id,
          solver: models.solver.name,
          request: search,
          ...solveReport(rows, seed),
        });
      }
      return done;
    });
    if (reports.length === 1)
      await publish(settings, reports[0] as NamedSolveReport, renderSolve, solveCharts);
    else await publish(settings, { reports }, renderEach, chartsOfEach);
  },
});
