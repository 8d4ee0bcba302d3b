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
  notes:
    "A row has `problem`, `answer` and `candidates`, each a text or {text}. Answers are read and " +
    "graded here, whatever the file says of them. A candidate's `recorded` scores belong to its " +
    "paragraphs.\n\n" +
    '"Vote" uses no scores and averages ties, while the rule `majority` breaks them by proofs and ' +
    'scores. "Any right" is the best that any rule could do. If the lowest score falls on the ' +
    "last step far more often than by chance, the PRM judges outcomes and not steps. Unlike a " +
    "search, this applies no penalty to work that is off topic.",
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
