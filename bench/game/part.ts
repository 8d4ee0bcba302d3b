// What the game is worth, and the head that comes of it. The reading resumes, and is all that takes time.
import { mkdir } from "node:fs/promises";
import { z } from "zod";
import { renderGate } from "../../src/cli/commands/train-run.js";
import { table as tabulate } from "../../src/cli/table.js";
import type { LabelledSolution } from "../../src/data/labelled.js";
import { bootstrap } from "../../src/eval/bootstrap.js";
import { gain, interval } from "../../src/eval/format.js";
import { average, difference, meanOf, type Statistic } from "../../src/eval/statistic.js";
import { matchedAuroc, rawAuroc } from "../../src/eval/steps/ranking.js";
import { openLean } from "../../src/label/formal/lean.js";
import { z3Prover } from "../../src/label/formal/z3.js";
import type { EvidenceHead } from "../../src/prm/evidence-head.js";
import { prmId, readHeadOverBase } from "../../src/prm/manifest.js";
import { recipeOf } from "../../src/prm/open.js";
import type { Scorer } from "../../src/prm/scorer.js";
import { StepVerifier } from "../../src/prm/step-verifier.js";
import { stampHead } from "../../src/store/model-folder.js";
import { openBase } from "../../src/training/fit/base.js";
import { frozenNetwork } from "../../src/training/game/network.js";
import type { GatedPrm } from "../../src/training/gate/comparison.js";
import { judge } from "../../src/training/gate/gate.js";
import { readFlags } from "../flags.js";
import { EASIER, withinProblems } from "../reader/figures.js";
import { BIG_BENCH, MR_BEN, processBench, readSamples, type Source } from "../reader/samples.js";
import { BEYOND_MATHS, everywhere, readVotes } from "../reader/votes.js";
import { type Arm, AT_RANDOM, playArm, SEEDS, type Table } from "./arms.js";
import { playBundled } from "./bundled.js";
import { foolingRates } from "./fooling.js";
import { readFormal, readMaterial, solutionsOf } from "./material.js";
import { comparison, type Measure, measureOf, twinsOrdered } from "./measures.js";
import { readingsOf } from "./readings.js";

const SECTIONS = ["arms", "formal", "head"] as const;

const Flags = z.object({
  data: z.string().default("../shared/data"),
  /** A reader's head that has not played, such as `models/stepwise-base`. With none, the bundled PRM plays. */
  start: z.string().optional(),
  device: z.string().default("auto"),
  only: z.enum(SECTIONS).optional(),
  /** A folder to write the played head to, if it passes the gate. */
  out: z.string().optional(),
});

const NO_PLAY = "no play";
const CANDIDATE: Arm = { passes: 4, twins: true };
const NEVER = new AbortController().signal;
/** Every arm makes as many attempts as the random edits above it. Two passes leave a quarter of the edits unseen. */
const TRIALS: Record<string, Arm>[] = [
  {
    "random edits": { passes: 2, ...AT_RANDOM },
    game: { passes: 2 },
    "no pay for variety": { passes: 2, varied: false },
    "a faster generator": { passes: 2, learning: { learning_rate: 0.02 } },
  },
  { "random edits, one pass": { passes: 1, ...AT_RANDOM }, game: { passes: 1 } },
  { "random edits, four passes, with twins": { ...CANDIDATE, ...AT_RANDOM }, game: CANDIDATE },
];

export async function measureGame(args: string[]): Promise<void> {
  const flags = readFlags(Flags, args);
  if (!flags.start) return console.log(await playBundled(flags.data, NEVER));
  const manifest = await readHeadOverBase(flags.start);
  if (!manifest) throw new Error(`${flags.start} holds no head over a reader.`);
  const [samples, material] = [await readSamples(flags.data), await readMaterial(flags.data)];
  const base = await openBase(manifest.base, { device: flags.device, notify: console.error }, NEVER);
  const [scorer, start] = [base.scorer as Scorer, manifest.evidence];
  const table: Table = {
    ...material,
    start: { ...manifest, head: start, network: frozenNetwork(scorer, start, true) },
    real: samples.prm800k.flat(),
    sound: processBench(samples, "tune")
      .flat()
      .filter(({ labels }) => !labels.includes(false)),
  };
  const heldOut = material.heldOut.flatMap(solutionsOf);
  const rowsOf = (sources: readonly Source[]): LabelledSolution[] =>
    sources.flatMap((each) => samples[each].flat());
  const reported = processBench(samples, "report")
    .flat()
    .filter(({ split = "" }) => EASIER.includes(split));
  const measure = async (name: string, rows: LabelledSolution[], statistic = rawAuroc): Promise<Measure> =>
    measureOf(name, rows, await readingsOf(scorer, rows, NEVER), statistic);
  const bySeed = async (arm: Arm): Promise<EvidenceHead[]> => {
    const heads: EvidenceHead[] = [];
    for (const seed of SEEDS) heads.push(await playArm(table, arm, seed, NEVER));
    return heads;
  };
  const errors = async (): Promise<Measure[]> => [
    await measure("GSM8K and MATH, matched AUROC", reported, matchedAuroc),
    await measure("twins ordered", rowsOf(["twins"]), twinsOrdered),
    await measure("held-out edits, AUROC", heldOut),
  ];
  const fooling = async (arms: ReadonlyMap<string, readonly EvidenceHead[]>): Promise<string> => {
    const readings = await readingsOf(scorer, heldOut, NEVER);
    const rates = new Map<string, Statistic>();
    for (const [name, heads] of arms) {
      const bySeed = SEEDS.map((seed) =>
        foolingRates(material.heldOut, readings(heads[seed] ?? (heads[0] as EvidenceHead)), seed),
      );
      rates.set(name, meanOf((await Promise.all(bySeed)).map(average)));
    }
    const [estimate, before] = [
      bootstrap(
        material.heldOut.map(({ problem }) => problem),
        0,
      ),
      rates.get(NO_PLAY) as Statistic,
    ];
    return tabulate([
      ["", "a fresh generator fools it", `over ${NO_PLAY}`],
      ...[...rates].map(([name, rate]) => [
        name,
        interval(estimate(rate)),
        gain(estimate(difference(rate, before))),
      ]),
    ]);
  };

  const sections: Record<(typeof SECTIONS)[number], () => Promise<string[]>> = {
    async arms() {
      const [measures, tables] = [await errors(), [] as string[]];
      for (const trial of TRIALS) {
        const arms = new Map<string, EvidenceHead[]>();
        for (const [name, arm] of Object.entries(trial)) arms.set(name, await bySeed(arm));
        arms.set(NO_PLAY, [start]);
        tables.push(comparison(measures, arms), await fooling(arms));
      }
      return tables;
    },
    async formal() {
      const arms = new Map([["without formal labels", await bySeed(CANDIDATE)]]);
      for (const [name, prover] of Object.entries({ Z3: z3Prover, Lean: await openLean(NEVER) }))
        arms.set(`with ${name}'s`, await bySeed({ ...CANDIDATE, formal: await readFormal(prover, NEVER) }));
      arms.set(NO_PLAY, [start]);
      const [quick, sampled] = [await everywhere(), [] as LabelledSolution[]];
      for (const pool of BEYOND_MATHS)
        for (const vote of await readVotes(flags.data, pool, quick))
          if (vote.isClose) sampled.push(...vote.samples);
      const fields = [
        await measure("BIG-Bench Mistake", rowsOf(BIG_BENCH)),
        await measure("MR-Ben", rowsOf(MR_BEN)),
        await measure("pools beyond maths", sampled, withinProblems),
      ];
      return [comparison(fields, arms)];
    },
    async head() {
      const evidence = await playArm(table, CANDIDATE, 0, NEVER);
      const gated = (head: EvidenceHead, id: string): GatedPrm => ({
        verifier: new StepVerifier({ ...recipeOf(manifest, scorer), id, head }),
        threshold: manifest.threshold,
      });
      const gate = await judge(
        {
          live: gated(start, prmId(manifest)),
          candidate: gated(evidence, "The played head"),
          heldOut: { source: "data", solutions: heldOut, available: material.heldOut.length },
          seed: 0,
        },
        NEVER,
      );
      if (flags.out && gate.passed) {
        await mkdir(flags.out, { recursive: true });
        const game = { parent: prmId(manifest), ...CANDIDATE, layers: 0, seed: 0 };
        await stampHead(flags.out, { ...manifest, evidence, training: { ...manifest.training, game } });
      }
      const arms = new Map([
        [NO_PLAY, [start]],
        ["played", [evidence]],
      ]);
      return [renderGate(gate), ...gate.reasons, comparison(await errors(), arms), await fooling(arms)];
    },
  };
  try {
    for (const section of flags.only ? [flags.only] : SECTIONS)
      console.log(`${(await sections[section]()).join("\n\n")}\n`);
  } finally {
    await scorer.close?.();
  }
}
