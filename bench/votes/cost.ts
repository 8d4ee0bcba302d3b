import pLimit from "p-limit";
import { paragraphs, table } from "../../src/cli/table.js";
import { mean, sum } from "../../src/core/numbers.js";
import { bootstrap } from "../../src/eval/bootstrap.js";
import { gain, interval } from "../../src/eval/format.js";
import { average, difference, ratio } from "../../src/eval/statistic.js";
import { samplesUntilSure } from "./beta-rule.js";
import type { Trial, Trials } from "./trials.js";

type Way = (trials: Trials, shuffle: number) => Promise<Trial>;

const K = 32;
const TOKEN_MS = 10;
const HTTP_PROBLEMS_AT_ONCE = 10;

const WAYS: Record<string, Way> = {
  "vote of 32": (trials, shuffle) => trials.vote(shuffle, () => K),
  "vote of 14": (trials, shuffle) => trials.vote(shuffle, () => 14),
  "vote, Beta 0.95 rule": (trials, shuffle) => trials.vote(shuffle, (all) => samplesUntilSure(all, 0.95)),
  "auto, k = 32": (trials, shuffle) => trials.search(shuffle, { k: K }),
  "  with cancel_refuted": (trials, shuffle) => trials.search(shuffle, { k: K, cancel_refuted: true }),
};

/** What each way of answering costs, and how its accuracy stands to that of a vote of all 32. */
export async function costReport(problems: readonly Trials[], shuffles: number): Promise<string> {
  const runs = new Map<string, Trial[][]>();
  for (const [name, way] of Object.entries(WAYS)) {
    const rows: Trial[][] = [];
    for (const trials of problems)
      rows.push(await pLimit(1).map(Array(shuffles).keys(), (at) => way(trials, at)));
    runs.set(name, rows);
  }
  const meanOf = (rows: Trial[][], key: keyof Omit<Trial, "result">): number[] =>
    rows.map((row) => mean(row.map((trial) => trial[key])));
  const [full = []] = runs.values();
  const sampleTokens = meanOf(full, "outputTokens").map((tokens) => tokens / K);
  const estimate = bootstrap(
    problems.map(({ pool }) => pool.problem),
    0,
  );

  const lines = [...runs].map(([name, rows]) => {
    const [right, output] = [average(meanOf(rows, "right")), meanOf(rows, "outputTokens")];
    const worth = [
      ratio(output, sampleTokens),
      average(output.map((tokens, at) => tokens / (sampleTokens[at] ?? 1))),
    ];
    return [
      name,
      interval(estimate(right)),
      gain(estimate(difference(right, average(meanOf(full, "right"))))),
      ...worth
        .map(estimate)
        .map(({ value, low, high }) => `${value.toFixed(1)} (${low.toFixed(1)} to ${high.toFixed(1)})`),
      mean(output).toFixed(0),
      mean(meanOf(rows, "promptTokens")).toFixed(0),
    ];
  });
  const head = [
    "",
    "right",
    "over 32 votes",
    "samples, pooled",
    "by problem",
    "output tokens",
    "prompt tokens",
  ];
  return paragraphs(table([head, ...lines]), await overHttp(problems, runs.get("auto, k = 32") ?? []));
}

/** Puts the in-process replay to the test. */
async function overHttp(problems: readonly Trials[], inProcess: Trial[][]): Promise<string> {
  const real = await pLimit(HTTP_PROBLEMS_AT_ONCE).map(problems, (trials) =>
    trials.searchOverHttp(0, { k: K }, TOKEN_MS),
  );
  const total = (trials: Trial[], key: "right" | "outputTokens"): number =>
    sum(trials.map((trial) => trial[key]));
  const same = inProcess.flatMap((row) => row.slice(0, 1));
  const cost = total(real, "outputTokens") / total(same, "outputTokens");
  return (
    `The first shuffle again, over HTTP at ${TOKEN_MS} ms a token: auto costs ${cost.toFixed(3)} times as much, ` +
    `and is right on ${total(real, "right")} problems against ${total(same, "right")}.`
  );
}
