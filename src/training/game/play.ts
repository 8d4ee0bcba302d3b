import { join, resolve } from "node:path";
import type { Round } from "../../core/round-schema.js";
import { type AnyManifest, hasNetwork, prmId, readAnyManifest } from "../../prm/manifest.js";
import { type TrainerWorker, withWorker } from "../../python/worker.js";
import { copyNetwork, stampHead, writeModelFolder } from "../../store/model-folder.js";
import { isSlow } from "../frozen.js";
import { holdFalseAlarms } from "./false-alarm-shift.js";
import { type GameSetup, rounds, take } from "./game.js";
import { endlessReferences, hasSteps, needsPython, type SetupOptions, setUpGame } from "./setup.js";

/** More passes over the same problems would teach the PRM their answers. */
const PASSES = 4;
const LEAST_ROUNDS = 40;
/** The sound solutions on which false alarms are held level, in rounds' worth. */
const LEVEL_ROUNDS = { usual: 10, slow: 4 };

export interface GameOptions extends Omit<SetupOptions, "trainLayers"> {
  /** A new or empty folder, for the PRM that comes of the game. */
  readonly out: string;
  readonly trainLayers?: number;
  readonly onRound: (round: Round) => void;
  readonly onExport: () => void;
}

interface Played {
  readonly manifest: AnyManifest;
  readonly rounds: number;
}

/** Plays until the time or the data are spent, and at least one round. */
export function playGame(options: GameOptions, signal: AbortSignal): Promise<Played> {
  const playWith = async (worker?: TrainerWorker): Promise<Played> => {
    const setup = await setUpGame({ ...options, trainLayers: options.trainLayers ?? 0, worker }, signal);
    return play(setup, options, signal).finally(() =>
      Promise.all([setup.generator.close?.(), setup.prm.network.close?.()]),
    );
  };
  return needsPython(options) ? withWorker(options, signal, playWith) : playWith();
}

async function play(setup: GameSetup, options: GameOptions, signal: AbortSignal): Promise<Played> {
  const { base, out, seed, maxSeconds, trainLayers: layers = 0 } = options;
  const { prm, solutions } = setup;
  const parent = await readAnyManifest(base);
  const [what, where] = [layers > 0 ? ` and ${layers} of the network's layers` : "", prm.network.device];
  options.notify(`Playing, to train the head${what}${where ? `, on ${where}` : ""}.`);

  const started = performance.now();
  const level = solutions * LEVEL_ROUNDS[(await isSlow(parent, options.device)) ? "slow" : "usual"];
  const sound = take(endlessReferences({ ...options, seed: seed + 4 }, hasSteps), level);
  const shiftedHead = await holdFalseAlarms(prm, sound, signal);

  const problems = options.worked.length + options.labelled.length;
  const most = Math.max(LEAST_ROUNDS, (PASSES * problems) / solutions);
  let played = 0;
  for await (const round of rounds(setup, signal, started)) {
    options.onRound(round);
    if (++played >= most || round.seconds >= maxSeconds) break;
  }

  options.onExport();
  const game = { parent: prmId(parent), rounds: played, layers, seed };
  const changes = { evidence: await shiftedHead(), training: { ...parent.training, game } };
  const manifest = hasNetwork(parent)
    ? await writeModelFolder(
        (folder) => prm.network.writeGraph?.(folder, signal) ?? copyNetwork(base, folder),
        resolve(out),
        join(base, "tokenizer.json"),
        { ...parent, ...changes },
      )
    : await stampHead(out, { ...parent, ...changes });
  return { manifest, rounds: played };
}
