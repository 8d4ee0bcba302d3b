import { join, resolve } from "node:path";
import type { Round } from "../../core/round-schema.js";
import { isImported, type Manifest, prmId, readManifest } from "../../prm/manifest.js";
import { withWorker } from "../../python/with-worker.js";
import { writeModelFolder } from "../../store/model-folder.js";
import { rounds, take } from "./game.js";
import { holdLevel } from "./level.js";
import { endlessGolds, hasSteps, setTable, type TableOptions } from "./table.js";

/** More passes over the same problems would teach the PRM their answers. */
const PASSES = 4;
const LEAST_ROUNDS = 40;
/** The sound solutions on which false alarms are held level, in rounds' worth. */
const LEVEL_ROUNDS = 10;
const LAYERS_ON_A_CPU = 2;

export interface GameOptions extends Omit<TableOptions, "trainLayers"> {
  /** A new or empty folder, for the PRM that comes of the game. */
  readonly out: string;
  readonly trainLayers?: number;
  readonly cacheDir: string;
  readonly notify: (message: string) => void;
  readonly onRound: (round: Round) => void;
  readonly onExport: () => void;
}

/** How many of the network's top layers learn, unless the user says. At 0, only the evidence head does. */
export function defaultTrainLayers(manifest: Manifest, device: string): number {
  const { layers } = manifest.architecture;
  if (device.startsWith("cuda")) return layers;
  // An imported PRM gains an evidence head in its first refresh, but its network still does the work.
  return manifest.evidence && !isImported(manifest) ? 0 : Math.min(LAYERS_ON_A_CPU, layers);
}

/** Plays until the time or the data are spent, and at least one round. */
export async function playGame(
  options: GameOptions,
  signal: AbortSignal,
): Promise<{ manifest: Manifest; rounds: number; trainLayers: number }> {
  const { base, notify, maxSeconds } = options;
  const parent = await readManifest(base);
  return withWorker(options, signal, async (worker) => {
    const { device } = await worker.call("device", { wanted: options.device }, signal);
    const trainLayers = options.trainLayers ?? defaultTrainLayers(parent, device);
    const layers = `${trainLayers} of the network's layers${isImported(parent) ? ", with LoRA" : ""}`;
    notify(`Playing on ${device}, to train the evidence head and ${layers}.`);
    const table = await setTable(worker, { ...options, device, trainLayers }, signal);

    const sound = take(
      endlessGolds({ ...options, seed: options.seed + 4 }, hasSteps),
      table.solutions * LEVEL_ROUNDS,
    );
    const levelledHead = await holdLevel(table.critic, sound, signal);

    const problems = options.worked.length + options.labelled.length;
    const most = Math.max(LEAST_ROUNDS, (PASSES * problems) / table.solutions);
    let played = 0;
    for await (const round of rounds(table, signal)) {
      options.onRound(round);
      if (++played >= most || round.seconds >= maxSeconds) break;
    }

    options.onExport();
    const game = { parent: prmId(parent), rounds: played, layers: trainLayers, seed: options.seed };
    const manifest = await writeModelFolder(
      (folder) => table.critic.writeGraph(folder, signal),
      resolve(options.out),
      join(base, "tokenizer.json"),
      { ...parent, evidence: await levelledHead(), training: { ...parent.training, game } },
    );
    return { manifest, rounds: played, trainLayers };
  });
}
