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
