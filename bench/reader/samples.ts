import { join } from "node:path";
import { z } from "zod";
import { packagePath } from "../../src/core/package-path.js";
import { Random } from "../../src/core/random.js";
import {
  type LabelledSolution,
  labelledSolutionsOf,
  readLabelledSolutions,
} from "../../src/data/labelled.js";
import { withOutcome } from "../../src/data/outcomes.js";
import { readRows } from "../../src/data/rows.js";
import { firstWrong } from "../../src/eval/steps/scored.js";

/** Solutions to one problem. They are read together, so that the problem is read once. */
export type Group = readonly LabelledSolution[];

/** How many problems are taken from each source. A reader takes hours over these, and a larger sample holds a smaller. */
const SIZES = {
  prm800k: 50,
  "word problems": 100,
  "terse twins": 30,
  gsm8k: 108,
  math: 108,
  olympiadbench: 45,
  omnimath: 45,
  twins: 70,
  everyday: 70,
  biology: 16,
  chemistry: 16,
  medicine: 16,
  physics: 16,
  logical_deduction: 10,
  multistep_arithmetic: 12,
  tracking_shuffled_objects: 12,
  word_sorting: 10,
};
export type Source = keyof typeof SIZES;
export type Samples = Record<Source, Group[]>;

export const TRAINING: readonly Source[] = ["prm800k", "word problems", "terse twins"];
export const PROCESS_BENCH: readonly Source[] = ["gsm8k", "math", "olympiadbench", "omnimath"];
export const MR_BEN: readonly Source[] = ["biology", "chemistry", "medicine", "physics"];
export const BIG_BENCH: readonly Source[] = [
  "logical_deduction",
  "multistep_arithmetic",
  "tracking_shuffled_objects",
  "word_sorting",
];

/** Settings were chosen on the even rows among this many of each split, so any that are added are for reporting. */
const TUNED_AMONG: Partial<Record<Source, number>> = { gsm8k: 56, math: 56, olympiadbench: 9, omnimath: 9 };

/** A longer one would be read for the sake of a single label. */
const LONGEST_PREFIX = 3;
const RATED_OF_EACH_LABEL = 2;
/** Of a solution in another field, with its problem. About half are that short, and twice as many can be read. */
const LONGEST_CHARACTERS = 1_200;
const LONGEST_STEPS = 5;

/** Model-written, in science and finance. The public data has no work as curt as a chat model's can be. */
const TERSE_TWINS = packagePath("bench/reader/terse-twins.jsonl");

const Steps = z.array(z.string());
const Twins = z.object({ problem: z.string(), right: Steps, wrong: Steps, label: z.int() });
const Everyday = z.object({ problem: z.string(), solution: z.string(), sound: z.boolean() });
const Pool = z.object({
  problem: z.string(),
  candidates: z.array(z.object({ model: z.string(), text: z.string(), correct: z.boolean() })),
});
type Pool = z.infer<typeof Pool>;

/** A seeded sample of each source. `scale` multiplies the sizes. */
export async function readSamples(data: string, scale = 1): Promise<Samples> {
  const rows = async (file: string) => new Random(0).shuffled(await readRows(join(data, `${file}.jsonl`)));
  const bySplit = async (
    file: string,
    splits: readonly Source[],
    isTaken = (_: LabelledSolution) => true,
  ) => {
    const all = new Random(0).shuffled(await readLabelledSolutions(join(data, `eval/${file}-dev.jsonl`)));
    const taken = all.map(toFirstError).filter(isTaken);
    return splits.map((name) => [name, taken.filter(({ split }) => split === name).map((row) => [row])]);
  };
  const rated = (await rows("train/prm800k-phase1")).map((row) => contrasted(labelledSolutionsOf(row)));
  const byProblem = new Map(rated.flatMap((group) => (group[0] ? [[group[0].problem, group]] : [])));
  const pairs = (await rows("train/word-problems-k12")).map(({ value }) => pairOf(Pool.parse(value)));
  const whole = [
    ["prm800k", [...byProblem.values()]],
    ["word problems", pairs.filter((pair) => pair.length > 0)],
    ["terse twins", (await readRows(TERSE_TWINS)).map(({ value }) => forkOf(Twins.parse(value)))],
    ["twins", (await rows("eval/twins-dev")).map(({ value }) => twinsOf(Twins.parse(value)))],
    ["everyday", byTurns((await rows("eval/everyday-dev")).map(({ value }) => Everyday.parse(value)))],
    ...(await bySplit("processbench", PROCESS_BENCH)),
    ...(await bySplit("mr-ben", MR_BEN, isShortAndFlawed)),
    ...(await bySplit("bigbench-mistake", BIG_BENCH, isShortAndFlawed)),
  ] as [Source, Group[]][];
  const sized = whole.map(([source, groups]) => [source, groups.slice(0, Math.round(scale * SIZES[source]))]);
  return Object.fromEntries(sized);
}

/** ProcessBench's rows that settings are chosen on, or the rest. */
export function processBench(samples: Samples, part: "tune" | "report"): Group[] {
  return PROCESS_BENCH.flatMap((source) =>
    samples[source].filter(
      (_, at) => (at % 2 === 0 && at < (TUNED_AMONG[source] ?? 0)) === (part === "tune"),
    ),
  );
}

/** Later steps have no label, and cannot change whether the first error is named. */
function toFirstError(row: LabelledSolution): LabelledSolution {
  const end = firstWrong(row) + 1 || row.steps.length;
  return { ...row, steps: row.steps.slice(0, end), labels: row.labels.slice(0, end) };
}

/** A flawed one has right steps and a wrong one, and so tells the most. */
function isShortAndFlawed({ problem, steps, labels }: LabelledSolution): boolean {
  const isShort = [problem, ...steps].join("").length <= LONGEST_CHARACTERS && steps.length <= LONGEST_STEPS;
  return isShort && labels.includes(false);
}

/** Right and wrong next steps after one prefix. */
function contrasted(branches: readonly LabelledSolution[]): Group {
  const rated = (label: boolean): Group =>
    branches.filter(({ labels }) => labels.at(-1) === label).slice(0, RATED_OF_EACH_LABEL);
  const [right, wrong] = [rated(true), rated(false)];
  const isShort = branches.every(({ steps }) => steps.length <= LONGEST_PREFIX + 1);
  return isShort && right.length > 0 && wrong.length > 0 ? [...right, ...wrong] : [];
}

/** A right and a wrong solution in one style, as the styles differ in how often they are right. */
function pairOf({ problem, candidates }: Pool): Group {
  const plain = candidates.filter(({ model }) => model.endsWith("/COT"));
  const pair = [true, false].flatMap((correct) => plain.find((each) => each.correct === correct) ?? []);
  return pair.length === 2 ? pair.map(({ text, correct }) => withOutcome(problem, text, correct)) : [];
}

function twinsOf({ problem, right, wrong, label }: z.infer<typeof Twins>): Group {
  return [
    { problem, steps: right, labels: right.map(() => true), answerCorrect: true },
    {
      problem,
      steps: wrong,
      labels: wrong.map((_, at) => (at > label ? null : at < label)),
      answerCorrect: false,
    },
  ];
}

/** Only the step at which they part. With more right steps than wrong, a probe would learn that their style is right. */
function forkOf({ problem, right, wrong, label }: z.infer<typeof Twins>): Group {
  return [right, wrong].map((steps) => ({
    problem,
    steps: steps.slice(0, label + 1),
    labels: [...Array(label).fill(null), steps === right],
  }));
}

/** A sound one and a wrong one by turns, for as long as both last. */
function byTurns(rows: readonly z.infer<typeof Everyday>[]): Group[] {
  const [sound = [], wrong = []] = [true, false].map((kind) => rows.filter((row) => row.sound === kind));
  return sound
    .flatMap((row, at) => [row, ...wrong.slice(at, at + 1)])
    .map(({ problem, solution, sound }) => [withOutcome(problem, solution, sound)]);
}
