import pLimit from "p-limit";
import { table } from "../../src/cli/table.js";
import { mean, sum } from "../../src/core/numbers.js";
import { Random } from "../../src/core/random.js";
import { bootstrap } from "../../src/eval/bootstrap.js";
import { gain, percent } from "../../src/eval/format.js";
import { average, difference } from "../../src/eval/statistic.js";
import type { Problem, Trial, Way } from "./ways.js";

/**
 * What each way costs, and how its accuracy stands to the first's. All meet the same orders of the samples. Costs are in
 * mean samples: pooled, and then by problem, so that the long, hard ones weigh no more than the rest.
 */
export async function costReport(
  problems: readonly Problem[],
  ways: Record<string, Way>,
  shuffles: number,
): Promise<string> {
  const sampleTokens = problems.map(({ samples }) => mean(samples.map(({ tokens }) => tokens)));
  const estimate = bootstrap(
    problems.map(({ problem }) => problem),
    0,
  );
  const inSamples = (costs: number[]): string[] =>
    [sum(costs) / sum(sampleTokens), mean(costs.map((cost, at) => cost / (sampleTokens[at] ?? 1)))].map(
      (each) => each.toFixed(2),
    );

  const lines: string[][] = [];
  let baseline: number[] | undefined;
  for (const [name, way] of Object.entries(ways)) {
    const trials = await pLimit(1).map(problems, (problem) =>
      pLimit(1).map(Array(shuffles).keys(), (seed) =>
        way({ ...problem, samples: new Random(seed).shuffled([...problem.samples]) }),
      ),
    );
    const each = (key: keyof Trial): number[] =>
      trials.map((row) => mean(row.map((trial) => trial[key] ?? Number.NaN)));
    baseline ??= each("right");
    lines.push([
      name,
      percent(mean(each("right"))),
      gain(estimate(difference(average(each("right")), average(baseline)))),
      ...inSamples(each("output")),
      ...inSamples(each("wait")),
      ...[mean(each("scored")), 100 * mean(each("confidence"))].map((figure) =>
        Number.isNaN(figure) ? "" : figure.toFixed(1),
      ),
    ]);
  }
  return table([
    ["", "right", "gain", "output", "by problem", "wait", "by problem", "scored", "confidence"],
    ...lines,
  ]);
}
