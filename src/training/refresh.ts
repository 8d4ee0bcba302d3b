import { existsSync } from "node:fs";
import { basename } from "node:path";
import { diskShortage } from "../core/disk.js";
import { StepwiseError } from "../core/errors.js";
import type { GateReport, Lineage } from "../core/gate-schema.js";
import type { RunPhase } from "../core/run-schema.js";
import { formalExamples } from "../label/by-formal.js";
import { type AnyManifest, hasNetwork, prmId, readAnyManifest } from "../prm/manifest.js";
import { ensurePython } from "../python/environment.js";
import { claimFolder } from "../store/model-folder.js";
import { isSlow } from "./frozen.js";
import { type GameOptions, playGame } from "./game/play.js";
import { editKindsFor, needsPython } from "./game/setup.js";
import { judgeCandidate } from "./gate/gate.js";
import { MOST_CHARACTERS } from "./gate/held-out.js";
import { requireResources } from "./resources/require-resources.js";
import { prepareRunData, type RunData, type RunDataOptions } from "./run-data.js";

const FORMAL = { fewest: 20, most: 200, perSecond: 4 };

export interface RefreshOptions
  extends Omit<RunDataOptions, "gateCharacters" | "gateEdits">,
    Omit<GameOptions, keyof RunData["training"] | "onExport"> {
  readonly onPhase: (phase: Exclude<RunPhase, "storing">) => void;
}

export interface Refreshed {
  readonly manifest: AnyManifest;
  readonly lineage: Lineage;
  readonly gate: GateReport;
}

/** One training run: from the live PRM to a judged candidate. One that the gate rejects is a result, not an error. */
export function refresh(options: RefreshOptions, signal: AbortSignal): Promise<Refreshed> {
  return run(options, signal).catch((error) => {
    signal.throwIfAborted();
    throw diskShortage(error) ?? error;
  });
}

async function run(options: RefreshOptions, signal: AbortSignal): Promise<Refreshed> {
  const { base, out, generator, seed, maxSeconds, device, trainLayers = 0, onPhase } = options;
  signal.throwIfAborted();
  onPhase("preparing");
  const parent = await readAnyManifest(base);
  if (trainLayers > 0) requireLayers(parent);
  await claimFolder(out);
  await requireResources(options, parent);
  const count = Math.min(FORMAL.most, Math.max(FORMAL.fewest, Math.round(maxSeconds * FORMAL.perSecond)));
  const gateCharacters = MOST_CHARACTERS[(await isSlow(parent, device)) ? "slow" : "usual"];
  const gateEdits = editKindsFor(parent, trainLayers);
  const { training, heldOut, lineage } = await prepareRunData({ ...options, gateCharacters, gateEdits }, () =>
    formalExamples(count, seed, signal),
  );

  if (needsPython(options))
    await ensurePython({ ...options, signal, onInstall: () => onPhase("installing") });
  onPhase("playing");
  const { manifest, rounds } = await playGame(
    { ...options, ...training, onExport: () => onPhase("exporting") },
    signal,
  );

  onPhase("gating");
  const gate = await judgeCandidate({ ...options, live: base, candidate: out, heldOut }, signal);
  return {
    manifest,
    gate,
    lineage: {
      parent: prmId(parent),
      ...lineage,
      settings: {
        generator: existsSync(generator) ? basename(generator) : generator,
        train_layers: trainLayers,
        seed,
        max_seconds: maxSeconds,
        device,
      },
      rounds,
    },
  };
}

function requireLayers(prm: AnyManifest): void {
  if (hasNetwork(prm) && !prm.template.question) return;
  const reason = hasNetwork(prm) ? "is a reader, whose network stays frozen" : "has no network";
  const message = `${prmId(prm)} ${reason}, so it has no layers to train. Leave --train-layers out, or train another PRM.`;
  throw new StepwiseError("invalid_config", message);
}
