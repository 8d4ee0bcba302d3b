import { readLabelledSolutions } from "../../../data/labelled.js";
import { sample } from "../../../eval/sample.js";
import { sourceName } from "../../../eval/scoring.js";
import { stepsCharts } from "../../../eval/steps/charts.js";
import { stepsReport } from "../../../eval/steps/report.js";
import { scoreSolutions } from "../../../eval/steps/scored.js";
import { command } from "../../command.js";
import { repeated, text } from "../../flag.js";
import { evalFlags, prepareRun, publish, scoringFlags, withSource } from "./harness.js";
import { renderSteps } from "./steps-view.js";

export const stepsCommand = command({
  usage: "steps <file...>",
  description: "How well the verifier finds wrong steps, on ProcessBench, PRMBench, PRM800K or TRL's rows",
  notes:
    "The report has three columns: the PRM with the checks (`score`), without their cap " +
    "(`model_score`), and the floor, a logistic model of a step's length and position. \"Tuned " +
    'here" uses the threshold that is best on these very rows, and so flatters. Matched AUROC ' +
    'compares steps within a decile of length, and is the mean of the splits. "Pairs pooled" ' +
    "counts each pair once instead. ECE uses ten equal bins. For PRMBench, PRMScore replaces F1: " +
    "the mean of the F1 on wrong steps and on right ones.\n\n" +
    "Where the PRM abstains, the first column's F1 counts only refutations. A solution past the " +
    "PRM's context is a miss.\n\n" +
    "A ProcessBench row's split is its `split`, or comes from an `id` such as math-17. A PRMBench " +
    "row has `modified_question`, `modified_process`, `error_steps` (from 1) and `classification`; " +
    "or `problem`, `steps`, `error_steps` (from 0) and `kind`. A PRM800K row has `question` and " +
    "`label`; or `problem`, `prefix`, and `candidates` of {step, rating}. A neutral rating counts " +
    "as right.",
  flags: {
    ...evalFlags,
    floorData: repeated(text("file", "labelled steps to fit the floor on (default: five folds of the rows)")),
    ...scoringFlags,
  },
  async run(settings, files, signal) {
    const { limit, seed } = settings;
    const solutions = sample(await readAll(files), limit, seed);
    const floorData = settings.floorData.length > 0 ? await readAll(settings.floorData) : undefined;
    const report = await withSource(settings, async (source, { threshold }) => {
      const rows = await scoreSolutions(solutions, source, await prepareRun(settings, "solutions"), signal);
      return { prm: sourceName(source), seed, ...stepsReport(rows, { threshold, seed, floorData }) };
    });
    await publish(settings, report, renderSteps, stepsCharts);
  },
});

async function readAll(files: readonly string[]): ReturnType<typeof readLabelledSolutions> {
  return (await Promise.all(files.map(readLabelledSolutions))).flat();
}
