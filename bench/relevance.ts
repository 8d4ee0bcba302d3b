// Fits the model of `src/prm/features/relevance.ts`, and measures the one that is there:
// `tsx bench/relevance.ts [DATA_FOLDER]`.

import { join } from "node:path";
import { fitLogistic } from "../src/core/logistic.js";
import { mean } from "../src/core/numbers.js";
import { Random } from "../src/core/random.js";
import { readLabelledSolutions } from "../src/data/labelled.js";
import { withoutCalculatorNotes } from "../src/data/layout.js";
import { readProblems } from "../src/data/problems.js";
import { ignoresQuestion, uptakeOf } from "../src/prm/features/relevance.js";

type Solution = { readonly problem: string; readonly steps: readonly string[] };

const [data = "../shared/data"] = process.argv.slice(2);
const random = new Random(0);
const worked = async (file: string): Promise<Solution[]> =>
  random
    .shuffled(await readProblems(join(data, file)))
    .slice(0, 2_500)
    .map(({ problem, solution = "" }) => ({ problem, steps: [withoutCalculatorNotes(solution)] }));
const training = {
  GSM8K: await worked("train/gsm8k.jsonl"),
  MATH: await worked("train/math.jsonl"),
  PRMBench: await readLabelledSolutions(join(data, "train/prmbench.jsonl")),
};
const processBench = await readLabelledSolutions(join(data, "eval/processbench-dev.jsonl"));

function swapped(solutions: readonly Solution[]): Solution[] {
  return solutions.flatMap(({ problem: own, steps }) => {
    const { problem } = random.pick(solutions);
    return problem === own ? [] : [{ problem, steps }];
  });
}

const [own, others] = [Object.values(training).flat(), Object.values(training).flatMap(swapped)];
const uptakes = [...own, ...others].map(({ problem, steps }) => uptakeOf(problem, steps));
const { weights, bias } = fitLogistic(
  uptakes.map((uptake, at) => ({ features: Object.values(uptake).map(Math.log1p), label: at < own.length })),
  1,
);
const names = Object.keys(uptakes[0] ?? {});
console.log(
  names.map((name, at) => `${name}: ${weights[at]?.toFixed(2)}`).join("\n"),
  `\nbias: ${bias.toFixed(2)}`,
);

const flagged = (solutions: readonly Solution[]): string =>
  `${(100 * mean(solutions.map(({ problem, steps }) => Number(ignoresQuestion(problem, steps))))).toFixed(1)}%`;
const sets = {
  ...training,
  "ProcessBench, sound": processBench.filter(({ labels }) => !labels.includes(false)),
};
console.table(
  Object.entries(sets).map(([set, solutions]) => ({
    set,
    "flagged under their own question": flagged(solutions),
    "under another": flagged(swapped(solutions)),
  })),
);
