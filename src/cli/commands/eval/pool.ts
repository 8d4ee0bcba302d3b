import { readPools } from "../../../data/pools.js";
import { poolCharts } from "../../../eval/pool/charts.js";
import { poolReport } from "../../../eval/pool/report.js";
import { scorePools } from "../../../eval/pool/score.js";
import { sample } from "../../../eval/sample.js";
import { sourceName } from "../../../eval/scoring.js";
import { command } from "../../command.js";
import { integer, withDefault } from "../../flag.js";
import { aggregate } from "../../shared-flags.js";
import { evalFlags, prepareRun, publish, scoringFlags, withSource } from "./harness.js";
import { renderPool } from "./pool-view.js";

export const poolCommand = command({
  usage: "pool <file>",
  description: "Accuracy against K for each selection rule, on solutions sampled beforehand",
  flags: {
    ...evalFlags,
    aggregate,
    shuffles: withDefault(16, integer("orders of each problem's candidates to average over", 1, 1000)),
    ...scoringFlags,
  },
  async run(settings, [file = ""], signal) {
    const { limit, seed, shuffles } = settings;
    const pools = sample(await readPools(file), limit, seed);
    const report = await withSource(settings, async (source, reading) => {
      const scored = await scorePools(pools, source, await prepareRun(settings, "candidates"), signal);
      const options = { ...reading, aggregate: settings.aggregate ?? reading.aggregate, shuffles, seed };
      return { prm: sourceName(source), ...poolReport(scored, options) };
    });
    await publish(settings, report, renderPool, poolCharts);
  },
});
