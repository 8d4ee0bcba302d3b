// The default choice beside a plain vote on every pool, what cancelling would lose, and whether confidence holds.
import { readdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { z } from "zod";
import { table } from "../../src/cli/table.js";
import { fitLogistic } from "../../src/core/logistic.js";
import { mean } from "../../src/core/numbers.js";
import { Random } from "../../src/core/random.js";
import { readPools } from "../../src/data/pools.js";
import { bootstrap } from "../../src/eval/bootstrap.js";
import { confidenceErrors } from "../../src/eval/calibrate/confidence.js";
import { decimal, gain } from "../../src/eval/format.js";
import { average, difference } from "../../src/eval/statistic.js";
import { voteAccuracy } from "../../src/eval/vote.js";
import { openPrm } from "../../src/prm/open.js";
import { isWithin } from "../../src/prm/scope.js";
import { confidenceOf, type Outcome, signsOf } from "../../src/search/confidence.js";
import { independenceOf } from "../../src/search/independence.js";
import { select } from "../../src/search/select.js";
import { hasPreds, readSourceRows, type SourceRow, sourceVote } from "../answers/read.js";
import { closing } from "../closing.js";
import { readFlags } from "../flags.js";
import { half } from "../half.js";
import { withSavedScores } from "../saved-scores.js";
import { ballotsOf, type Cast } from "./ballots.js";

const Settings = z.object({
  pools: z.string().default("../shared/data/pools"),
  /** Settings are chosen on the even rows, and the odd ones are reported. `tune` also fits the confidence again. */
  split: z.enum(["tune", "report", "all"]).default("report"),
});

const SHUFFLES = 20;
const EFFORTS = [1, 2, 3, 4, 8, 16, 32];
/** Small pools have more problems, so each pool gives about as many searches. */
const SEARCHES = 1_500;

type Problems = readonly (readonly Cast[])[];

export async function measureChoice(args: string[]): Promise<void> {
  const { pools: folder, split } = readFlags(Settings, args);
  const pools = new Map<string, Problems>();
  const sources = new Map<string, SourceRow[]>();
  await closing(async (hold) => {
    // Where the PRM abstains, its scores count for nothing.
    const verifier = hold(await withSavedScores(await openPrm({}), (problem) => isWithin("maths", problem)));
    for (const file of await readdir(folder)) {
      const problems: Cast[][] = [];
      const rows = await readPools(join(folder, file));
      for (const pool of split === "all" ? rows : half(rows, split))
        problems.push(await ballotsOf(pool, verifier));
      pools.set(basename(file, ".jsonl"), problems);
      const sourceRows = await readSourceRows(join(folder, file), split);
      if (hasPreds(sourceRows)) sources.set(basename(file, ".jsonl"), sourceRows);
    }
  });
  console.log(`${choiceReport(pools, sources)}\n\n${confidenceReport(pools, split === "tune")}`);
}

export function choiceReport(
  pools: ReadonlyMap<string, Problems>,
  sources?: ReadonlyMap<string, SourceRow[]>,
): string {
  const random = new Random(0);
  const percent = (values: readonly (number | boolean)[]): string =>
    (100 * mean(values.map(Number))).toFixed(1);
  const lines = [...pools].map(([name, problems]) => {
    const winners = problems.map((ballots) =>
      Array.from({ length: SHUFFLES }, () => {
        const shuffled = random.shuffled(ballots);
        return shuffled[searchOver(shuffled).selection.index] as Cast;
      }),
    );
    const chosen = winners.map((each) => mean(each.map(({ correct }) => Number(correct))));
    const voted = problems.map(voteAccuracy);
    const estimate = bootstrap([...problems.keys()].map(String), 0);
    // Beside the source's vote, our choice gets the source's grades too.
    const rows = sources?.get(name) ?? [];
    const theirs = rows.map(sourceVote);
    const regraded = rows.map(({ candidates }, at) => {
      const grades = new Map(candidates.map(({ text, correct }) => [text, Number(correct)]));
      return mean(winners[at]?.map(({ text }) => grades.get(text) ?? 0) ?? []);
    });
    const right = problems.flat().filter(({ correct }) => correct);
    return [
      ...[name, String(problems.length), percent(voted), percent(chosen)],
      gain(estimate(difference(average(chosen), average(voted)))),
      ...(rows.length > 0
        ? [percent(theirs), gain(estimate(difference(average(regraded), average(theirs))))]
        : ["", ""]),
      percent(problems.map((ballots) => ballots.every(({ trust }) => trust === 0))),
      `${right.filter(({ slipped }) => slipped).length} of ${right.length}`,
      String(right.filter(({ slipped, first_refuted }) => slipped && first_refuted === null).length),
    ];
  });
  const head = [
    "",
    "problems",
    "vote",
    "default",
    "over the vote",
    "source's vote",
    "over that",
    "abstains",
    "right, with a refuted step",
    "corrected",
  ];
  return table([head, ...lines]);
}

/** Beside the winner's share of the votes, which is what a plain vote has to offer. */
export function confidenceReport(pools: ReadonlyMap<string, Problems>, fit: boolean): string {
  const random = new Random(0);
  const searches = [...pools].map(([name, problems]) => {
    const drawn = Array.from({ length: SEARCHES }, (_, at) => {
      const ballots = problems[at % problems.length] ?? [];
      const k = random.pick(EFFORTS.filter((each) => each <= ballots.length));
      return searchOver(random.shuffled(ballots).slice(0, k));
    });
    return [name, drawn.filter(({ selection }) => selection.groups.length > 0)] as const;
  });
  const all = searches.flatMap(([, each]) => each);
  const lines = [...searches, ["all", all] as const].map(([name, each]) => [
    name,
    mean(each.map(({ correct }) => Number(correct))).toFixed(2),
    mean(each.map(signsOf).map((signs) => confidenceOf(signs))).toFixed(2),
    ...calibrationOf(each.map((search) => ({ ...search, confidence: confidenceOf(signsOf(search)) }))),
    ...calibrationOf(each.map((search) => ({ ...search, confidence: search.voteShare }))),
  ]);
  const report = table([["", "right", "confidence", "ECE", "Brier", "vote share's ECE", "Brier"], ...lines]);
  if (!fit) return report;
  const examples = all.map((search) => ({
    features: Object.values(signsOf(search)?.features ?? {}),
    label: search.correct,
  }));
  return `${report}\n\nFitted: ${JSON.stringify(fitLogistic(examples, 1))}`;
}

function calibrationOf(answers: Parameters<typeof confidenceErrors>[0]): string[] {
  return Object.values(confidenceErrors(answers)).map(decimal);
}

function searchOver(ballots: readonly Cast[]): Outcome & { correct: boolean; voteShare: number } {
  const selection = select(ballots, "weighted") ?? { index: 0, groups: [] };
  const { correct = false, threshold } = ballots[selection.index] ?? {};
  const voteShare = (selection.groups[0]?.entries.length ?? 0) / ballots.length;
  return {
    selection,
    shares: independenceOf(ballots.map(({ text }) => text)),
    threshold,
    correct,
    voteShare,
  };
}
