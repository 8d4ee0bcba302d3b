import { basename } from "node:path";
import pLimit from "p-limit";
import { nullIfUnscorable, StepwiseError } from "../core/errors.js";
import { mean } from "../core/numbers.js";
import { validate } from "../core/validate.js";
import type { LabelledSolution } from "../data/labelled.js";
import { measure } from "../eval/statistic.js";
import { meanF1 } from "../eval/steps/first-error.js";
import { floorScores } from "../eval/steps/floor.js";
import { rawAuroc } from "../eval/steps/ranking.js";
import type { Judged } from "../eval/steps/scored.js";
import { bestThreshold, sweep } from "../eval/steps/threshold.js";
import { type EvidenceHead, withEvidence } from "../prm/evidence-head.js";
import { Manifest } from "../prm/manifest.js";
import { usingPrm } from "../prm/open.js";
import { isMaths } from "../prm/scope.js";
import { withWorker } from "../python/worker.js";
import { claimFolder, stampManifest } from "../store/model-folder.js";
import { Corpus } from "./corpus.js";
import { inspectAll, joinNetwork, type NetworkScored, weighEvidence } from "./head.js";
import { type NetworkOptions, trainNetwork } from "./network.js";
import type { Inspected } from "./shown.js";

const HELD_OUT_SHARE = 0.15;
/** With fewer right or wrong steps held out, a head would be fitted to noise. */
const LEAST_OF_EACH_LABEL = 20;
/** A PRM whose held-out problems have less mathematics than this was measured on other work too, and never abstains. */
const LEAST_MATHS = 0.8;

export interface TrainOptions extends NetworkOptions {
  /** More data, from which only the weights of the evidence are learned. */
  readonly evidenceData: readonly string[];
  readonly restyle?: boolean;
  /** By default, the one with the best F1 on the held-out problems. */
  readonly threshold?: number;
  readonly cacheDir?: string;
}

/** Fits a network and then an evidence head, and writes them as a model folder. */
export async function train(options: TrainOptions, signal: AbortSignal): Promise<Manifest> {
  const { out, seed, notify, restyle = false } = options;
  validate(Manifest.shape.name, options.name, { code: "invalid_config", subject: "--name" });
  const { trained, heldOut } = (await Corpus.read(options.data, restyle, notify)).split(HELD_OUT_SHARE);
  const extra = (await Corpus.read(options.evidenceData, restyle, notify)).split(HELD_OUT_SHARE).trained;
  if (trained.isEmpty)
    throw new StepwiseError("invalid_data", "No problem is left to train on. Give more --data.");
  await claimFolder(out);

  const network = await withWorker(options, signal, (worker) =>
    trainNetwork(worker, trained, options, signal),
  );
  notify("Scoring the held-out problems.");
  const unseen = await scoreByNetwork(
    await inspectAll(network, heldOut.natural(seed), signal),
    options,
    signal,
  );
  if (!hasEnoughLabels(unseen)) {
    notify(
      `Too few steps were held out to fit an evidence head, so ${network.evidence ? "the base's evidence is kept" : "the network stands alone"}. Give more --data.`,
    );
    return stampManifest(out, { ...network, threshold: options.threshold ?? network.threshold });
  }

  notify("Weighing the evidence.");
  const seen = await inspectAll(network, [...trained.natural(seed), ...extra.natural(seed)], signal);
  const evidenceAlone = weighEvidence(seen);
  const evidence = joinNetwork(evidenceAlone, unseen);

  const together = scoredBy(evidence, unseen);
  const held_out_auroc = {
    length_and_position: aurocOf(floorScores(unseen, seed)),
    network: aurocOf(scoredBy(undefined, unseen)),
    evidence: aurocOf(scoredBy(evidenceAlone, unseen)),
    together: aurocOf(together),
  };
  const evidence_data = [...options.data, ...options.evidenceData].map((path) => basename(path));
  const threshold = options.threshold ?? bestThreshold(sweep((each) => meanF1(together, each)));
  return stampManifest(out, {
    ...network,
    evidence,
    threshold,
    scope: mean(unseen.map(({ problem }) => Number(isMaths(problem)))) < LEAST_MATHS ? "any" : "maths",
    training: { ...network.training, evidence_data, held_out_auroc },
  });
}

/** Through the exported graph, as that is what will serve. A solution past its context is left out. */
async function scoreByNetwork(
  solutions: readonly Inspected[],
  { out, threads }: TrainOptions,
  signal: AbortSignal,
): Promise<NetworkScored[]> {
  const scored = await usingPrm({ folder: out }, { threads }, (prm) =>
    pLimit(8).map(solutions, async (solution) => {
      const read = await prm.score(solution.prepared, signal).catch(nullIfUnscorable);
      return read ? [{ ...solution, networkScores: read.scores }] : [];
    }),
  );
  return scored.flat();
}

function hasEnoughLabels(solutions: readonly LabelledSolution[]): boolean {
  const labels = solutions.flatMap((solution) => solution.labels);
  return [true, false].every(
    (wanted) => labels.filter((label) => label === wanted).length >= LEAST_OF_EACH_LABEL,
  );
}

function scoredBy(head: EvidenceHead | undefined, solutions: readonly NetworkScored[]): Judged[] {
  return solutions.map((solution) => ({
    ...solution,
    scores: solution.networkScores.map((score, step) =>
      withEvidence(head, score, solution.evidence[step] ?? {}),
    ),
  }));
}

function aurocOf(solutions: readonly Judged[]): number {
  return Number(measure(rawAuroc(solutions)).toFixed(3));
}
