import { join } from "node:path";
import { Random } from "../../src/core/random.js";
import { type LabelledSolution, readLabelledSolutions } from "../../src/data/labelled.js";
import { readPools } from "../../src/data/pools.js";
import { bootstrap, type Estimator } from "../../src/eval/bootstrap.js";
import { accuracy, drawsOf } from "../../src/eval/pool/accuracy.js";
import { gradeCandidates } from "../../src/eval/pool/score.js";
import { average, meanOf, type Statistic } from "../../src/eval/statistic.js";
import { meanF1 } from "../../src/eval/steps/first-error.js";
import { matchedAuroc, rawAuroc } from "../../src/eval/steps/ranking.js";
import { type Judged, problemOf, splitOf, splitsOf } from "../../src/eval/steps/scored.js";
import { splitSteps } from "../../src/math/steps/split.js";
import type { EvidenceHead } from "../../src/prm/evidence-head.js";
import type { ScoreRequest } from "../../src/prm/scorer.js";
import { type Reading, scoresOf } from "./readings.js";

/** A figure that can be taken for any head over one frozen network. */
export interface Measure {
  readonly name: string;
  readonly estimate: Estimator;
  of(head: EvidenceHead | undefined): Statistic;
}

type Read = (solutions: readonly ScoreRequest[]) => Promise<Reading[]>;

export async function loadMeasures(
  data: string,
  unseen: readonly LabelledSolution[],
  threshold: number,
  read: Read,
): Promise<Measure[]> {
  const steps = (file: string): Promise<LabelledSolution[]> =>
    readLabelledSolutions(join(data, "eval", file));
  return [
    ...(await stepMeasures(unseen, read, { "Unseen kinds, AUROC": meanAuroc })),
    ...(await stepMeasures(await steps("prmbench-dev.jsonl"), read, { "PRMBench, AUROC": rawAuroc })),
    ...(await stepMeasures(await steps("processbench-dev.jsonl"), read, {
      "ProcessBench, F1": (rows) => meanF1(rows, threshold),
      "ProcessBench, AUROC": matchedAuroc,
    })),
    await poolMeasure("GSM8K pool", join(data, "pools/gsm8k-gpt3-k4.jsonl"), 4, read),
    await poolMeasure("MATH-500 pool", join(data, "pools/math500-llama8b-k32.jsonl"), 8, read),
  ];
}

function meanAuroc(rows: readonly Judged[]): Statistic {
  const only = (kind: string): Judged[] =>
    rows.map((row) => (splitOf(row) === kind ? row : { ...row, scores: null }));
  return meanOf(splitsOf(rows).map((kind) => rawAuroc(only(kind))));
}

async function stepMeasures(
  solutions: readonly LabelledSolution[],
  read: Read,
  statistics: Record<string, (rows: readonly Judged[]) => Statistic>,
): Promise<Measure[]> {
  const readings = await read(solutions);
  const estimate = bootstrap(solutions.map(problemOf), 0);
  return Object.entries(statistics).map(([name, statistic]) => ({
    name,
    estimate,
    of: (head) =>
      statistic(solutions.map((row, at) => ({ ...row, scores: scoresOf(readings[at] ?? null, head) }))),
  }));
}

/** The accuracy of the weighted vote among `k` samples. */
async function poolMeasure(name: string, file: string, k: number, read: Read): Promise<Measure> {
  const pools = await readPools(file);
  const readings = await read(
    pools.flatMap(({ problem, candidates }) =>
      candidates.map(({ text }) => ({ problem, steps: splitSteps(text).map((step) => step.text) })),
    ),
  );
  const graded = pools.map((pool) =>
    gradeCandidates(pool).map((grade) => ({ grade, reading: readings.shift() ?? null })),
  );
  const of = (head: EvidenceHead | undefined): Statistic => {
    const random = new Random(0);
    return average(
      graded.map((pool) => {
        const scored = pool.map(({ grade, reading }) => {
          const scores = scoresOf(reading, head);
          return {
            ...grade,
            scores,
            modelScores: scores,
            firstRefuted: null,
            abstained: false,
            trust: 1,
            offTopic: false,
          };
        });
        return accuracy("weighted", scored, drawsOf(scored, k, 8, random), "min");
      }),
    );
  };
  return {
    name,
    estimate: bootstrap(
      pools.map(({ problem }) => problem),
      0,
    ),
    of,
  };
}
