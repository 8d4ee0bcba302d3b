// The bundled PRM needs no reading, so here the game is played as a run plays it: on every edit of any problem.
import { join } from "node:path";
import { editsOf, OF_CALCULATIONS } from "../../src/data/injector/edits.js";
import { readLabelledSolutions } from "../../src/data/labelled.js";
import { matchedAuroc, rawAuroc } from "../../src/eval/steps/ranking.js";
import type { EvidenceHead } from "../../src/prm/evidence-head.js";
import { openPrm } from "../../src/prm/open.js";
import { readDataFiles } from "../../src/training/data-files.js";
import { Discriminator } from "../../src/training/game/discriminator.js";
import { EditGenerator } from "../../src/training/game/edit-generator.js";
import { rounds } from "../../src/training/game/game.js";
import { frozenNetwork } from "../../src/training/game/network.js";
import { probeSolutions } from "../../src/training/game/probes.js";
import { endlessReferences } from "../../src/training/game/setup.js";
import { half } from "../half.js";
import { EASIER } from "../reader/figures.js";
import { AT_RANDOM, SEEDS } from "./arms.js";
import { comparison, measureOf } from "./measures.js";
import { readingsOf } from "./readings.js";

const ROUNDS = 30;
const HELD_OUT = 200;

/** It starts from the bundled head, less what that learned in its own game. */
export async function playBundled(data: string, signal: AbortSignal): Promise<string> {
  const { recipe } = await openPrm({});
  const head = { ...(recipe.head as EvidenceHead), suspicion: undefined };
  const { worked } = await readDataFiles([join(data, "train/gsm8k.jsonl")], console.error);

  const play = async (options: Partial<typeof AT_RANDOM>, seed: number): Promise<EvidenceHead> => {
    const prm = new Discriminator({ ...recipe, head, network: frozenNetwork(undefined, head, false) }, seed);
    const generator = new EditGenerator(seed, {
      edits: (each) => editsOf(each, OF_CALCULATIONS),
      ...options,
    });
    const sources = { worked: worked.slice(HELD_OUT), labelled: [], formal: [], seed };
    const references = endlessReferences(sources, (each) => generator.canPlay(each));
    const setup = { ...sources, generator, prm, references, solutions: generator.batch.solutions };
    for await (const { round } of rounds(setup, signal)) if (round + 1 >= ROUNDS) break;
    return prm.head();
  };
  const arms = new Map<string, EvidenceHead[]>();
  for (const [name, options] of Object.entries({ "random edits": AT_RANDOM, game: {} }))
    arms.set(name, await Promise.all(SEEDS.map((seed) => play(options, seed))));
  arms.set("no play", [head]);

  const real = half(await readLabelledSolutions(join(data, "eval/processbench-dev.jsonl")), "report").filter(
    ({ split = "" }) => EASIER.includes(split),
  );
  const edited = probeSolutions(worked.slice(0, HELD_OUT), 0, OF_CALCULATIONS);
  const measures = [
    measureOf("GSM8K and MATH, matched AUROC", real, await readingsOf(undefined, real, signal), matchedAuroc),
    measureOf("held-out edits, AUROC", edited, await readingsOf(undefined, edited, signal), rawAuroc),
  ];
  return comparison(measures, arms);
}
