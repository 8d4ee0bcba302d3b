import { table } from "../../src/cli/table.js";
import { mean } from "../../src/core/numbers.js";
import type { Verifier } from "../../src/core/verifier.js";
import { percent } from "../../src/eval/format.js";
import { floorScores } from "../../src/eval/steps/floor.js";
import { asOneStep } from "../../src/eval/steps/scored.js";
import { fieldAuroc, poolAuroc, poolGain, processBenchFigures, twinFigures } from "./figures.js";
import { BIG_BENCH, MR_BEN, processBench, type Samples, type Source } from "./samples.js";
import { thresholdFor } from "./tuning.js";
import { verifyAll } from "./verified.js";
import { POOLS, readVotes, recounted } from "./votes.js";

/** ProcessBench, the twins and everyday questions, at each verifier's own threshold. */
export async function errorTable(samples: Samples, verifiers: readonly Verifier[]): Promise<string> {
  const [tuning, reported] = [processBench(samples, "tune").flat(), processBench(samples, "report")];
  const rows: Record<string, string>[] = [];
  for (const verifier of verifiers) {
    const judged = (await verifyAll(verifier, reported)).flat();
    const threshold = judged[0]?.verification.threshold as number;
    const twins = twinFigures(await verifyAll(verifier, samples.twins), threshold);
    rows.push({
      [`${judged.length} rows`]: verifier.id,
      ...processBenchFigures(judged, threshold),
      ...twins,
      "everyday AUROC": fieldAuroc((await verifyAll(verifier, samples.everyday)).flat()),
    });
  }
  const threshold = thresholdFor(floorScores(tuning, 0, tuning));
  rows.push({ id: "floor", ...processBenchFigures(floorScores(reported.flat(), 0, tuning), threshold) });
  return table([Object.keys(rows[0] ?? {}), ...rows.map((row) => Object.values(row))]);
}

export async function fieldTable(samples: Samples, verifiers: readonly Verifier[]): Promise<string> {
  const alone = (source: Source): [string, readonly Source[]] => [source, [source]];
  const fields: [string, readonly Source[]][] = [
    alone("everyday"),
    ["MR-Ben", MR_BEN],
    ...MR_BEN.map(alone),
    ["BIG-Bench Mistake", BIG_BENCH],
    ...BIG_BENCH.map(alone),
  ];
  const rows = [["AUROC", "solutions", ...verifiers.map(({ id }) => id), "floor"]];
  for (const [name, sources] of fields) {
    const groups = sources.flatMap((source) => samples[source]);
    const row = [name, String(groups.length)];
    for (const verifier of verifiers) row.push(fieldAuroc((await verifyAll(verifier, groups)).flat()));
    const unscored = groups.flat().map((solution) => asOneStep({ ...solution, scores: null }));
    rows.push([...row, fieldAuroc(floorScores(unscored, 0))]);
  }
  return table(rows);
}

export async function poolTable(
  data: string,
  scale: number,
  ours: Verifier,
  quick: Verifier,
): Promise<string> {
  const rows = [
    ["", "problems", "close", "vote", "AUROC", "over the vote", `${quick.id}'s AUROC`, "over the vote"],
  ];
  for (const pool of POOLS) {
    const votes = await readVotes(data, pool, quick, scale);
    const sizes = [votes, votes.filter(({ isClose }) => isClose)].map(({ length }) => String(length));
    const figures = [await recounted(votes, ours), votes].flatMap((each) => [
      poolAuroc(each),
      poolGain(each),
    ]);
    rows.push([pool, ...sizes, percent(mean(votes.map(({ voted }) => voted))), ...figures]);
  }
  return table(rows);
}
