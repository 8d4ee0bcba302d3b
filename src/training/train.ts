import { basename, resolve } from "node:path";
import { formatBytes } from "../core/disk.js";
import { StepwiseError } from "../core/errors.js";
import { mean } from "../core/numbers.js";
import { Random } from "../core/random.js";
import { validate } from "../core/validate.js";
import { hasOnlyOutcome, type LabelledSolution } from "../data/labelled.js";
import { measure } from "../eval/statistic.js";
import { meanF1 } from "../eval/steps/first-error.js";
import { floorScores } from "../eval/steps/floor.js";
import { rawAuroc } from "../eval/steps/ranking.js";
import { asOneStep, type Judged } from "../eval/steps/scored.js";
import { bestThreshold, sweep } from "../eval/steps/threshold.js";
import { type EvidenceHead, withEvidence } from "../prm/evidence-head.js";
import { type AnyManifest, BUNDLED_PRM, Manifest, readAnyManifest } from "../prm/manifest.js";
import type { PrmSource } from "../prm/open.js";
import { isWithin, LIMITED_SCOPES } from "../prm/scope.js";
import { withWorker } from "../python/worker.js";
import { claimFolder, stampManifest } from "../store/model-folder.js";
import { Corpus } from "./corpus.js";
import { type Base, type Draft, openBase } from "./fit/base.js";
import { fitHead, type Read, weighEvidence } from "./fit/head.js";
import { type ReadProgress, readAll } from "./fit/read.js";
import { type NetworkOptions, trainNetwork } from "./network.js";
import { inspectAll } from "./shown.js";

const HELD_OUT_SHARE = 0.15;
/** With fewer right or wrong ones, a head would be fitted to noise. */
const LEAST_OF_EACH_LABEL = 20;
/** A PRM gets the narrowest scope that holds this share of its problems. */
const LEAST_WITHIN = 0.8;
/** A probe is fitted to all the hidden states at once, so this bounds its memory and time: 22,000 steps of a 3B reader. */
const MOST_STATE_BYTES = 2 ** 31;

export interface TrainOptions extends NetworkOptions {
  /** Whether the base's layers are trained first, in Python. */
  readonly fineTune: boolean;
  readonly prms?: ReadonlyMap<string, PrmSource>;
  /** More data, from which only the weights of the evidence are learned. */
  readonly evidenceData: readonly string[];
  readonly restyle?: boolean;
  /** By default, the one with the best F1 on the held-out problems. */
  readonly threshold?: number;
  readonly cacheDir?: string;
  /** Where the base reads. */
  readonly readDevice: string;
  readonly onRead: (progress: ReadProgress) => void;
}

/** Fits a head over a base, which may be fine-tuned first, and writes a model folder. */
export async function train(options: TrainOptions, signal: AbortSignal): Promise<AnyManifest> {
  const { seed, notify, fineTune, restyle = false } = options;
  const out = resolve(options.out);
  validate(Manifest.shape.name, options.name, { code: "invalid_config", subject: "--name" });
  const corpus = await Corpus.read(options.data, restyle, notify);
  const { trained, heldOut } = corpus.split(HELD_OUT_SHARE);
  const extra = (await Corpus.read(options.evidenceData, restyle, notify)).split(HELD_OUT_SHARE).trained;
  if (trained.isEmpty)
    throw new StepwiseError("invalid_data", "No problem is left to train on. Give more --data.");
  await claimFolder(out);

  const network = fineTune
    ? await withWorker(options, signal, (worker) => trainNetwork(worker, trained, options, signal))
    : undefined;
  const base = await openBase(
    network ? out : options.base,
    { ...options, device: options.readDevice },
    signal,
  );
  try {
    // A frozen scorer has seen none of the data, so all of it can tell how far to trust the scorer.
    const isFrozen = base.scorer !== undefined && !base.isFineTuned;
    const unseen = (isFrozen ? corpus : heldOut).natural(seed);
    if (!hasEnoughLabels(unseen)) {
      const lack = `A head needs ${LEAST_OF_EACH_LABEL} right and ${LEAST_OF_EACH_LABEL} wrong steps or outcomes${isFrozen ? "" : " among the held-out problems"}.`;
      if (!network) throw new StepwiseError("invalid_data", `${lack} Give more --data.`);
      notify(
        `${lack} So ${network.evidence ? "the base's evidence is kept" : "the network stands alone"}. Give more --data.`,
      );
      return await stampManifest(out, { ...network, threshold: options.threshold ?? network.threshold });
    }

    const seen = await inspectAll(
      base.settings,
      [...(isFrozen ? [] : trained.natural(seed)), ...extra.natural(seed)],
      signal,
    );
    const evidence =
      seen.length > 0 ? weighEvidence(seen) : ((await readAnyManifest(BUNDLED_PRM)).evidence as EvidenceHead);
    if (base.scorer)
      notify(`${base.id} reads the solutions. If this stops, the same command goes on from there.`);
    const reading = {
      maxSeconds: fineTune ? undefined : options.maxSeconds,
      maxBytes: MOST_STATE_BYTES,
      onProgress: options.onRead,
    };
    const inspected = await inspectAll(base.settings, new Random(seed).shuffled(unseen), signal);
    const read = await readAll(base.scorer, inspected, reading, signal);
    if (!hasEnoughLabels(read)) {
      const message = `${base.id} read only ${read.length} solutions, which is too few. Raise --max-seconds, or give shorter solutions.`;
      throw new StepwiseError("invalid_data", message);
    }
    if (read.length < inspected.length) {
      notify(
        `Using ${read.length} of ${inspected.length} solutions. The rest are past the context, --max-seconds or the ${formatBytes(MOST_STATE_BYTES)} of states that a head is fitted to.`,
      );
    }
    notify("Fitting the head.");
    return await base.write(out, draftOf(base, read, evidence, options));
  } finally {
    await base.scorer?.close?.();
  }
}

function draftOf(base: Base, read: readonly Read[], evidence: EvidenceHead, options: TrainOptions): Draft {
  const { head, scores } = fitHead(read, evidence);
  const judged = (scoresOf: (solution: Read, at: number) => readonly number[]): Judged[] =>
    read.map((solution, at) => asOneStep({ ...solution, scores: [...scoresOf(solution, at)] }));
  const aurocOf = (rows: readonly Judged[]): number => Number(measure(rawAuroc(rows)).toFixed(3));
  const together = judged((_, at) => scores[at] ?? []);
  const held_out_auroc = {
    length_and_position: aurocOf(floorScores(together, options.seed)),
    ...(base.scorer && { network: aurocOf(judged(({ networkScores }) => networkScores)) }),
    evidence: aurocOf(
      judged((solution) => solution.evidence.map((step) => withEvidence(evidence, 0.5, step))),
    ),
    together: aurocOf(together),
  };
  const evidence_data = [...options.data, ...options.evidenceData].map((path) => basename(path));
  return {
    ...base.settings,
    name: options.name,
    evidence: head,
    threshold: options.threshold ?? bestThreshold(sweep((each) => meanF1(together, each))),
    scope:
      LIMITED_SCOPES.find(
        (scope) => mean(read.map(({ problem }) => Number(isWithin(scope, problem)))) >= LEAST_WITHIN,
      ) ?? "any",
    training: { ...(!options.fineTune && { base: base.id }), evidence_data, held_out_auroc },
  };
}

function hasEnoughLabels(solutions: readonly LabelledSolution[]): boolean {
  const labels = solutions.flatMap((each) =>
    hasOnlyOutcome(each) ? [each.answerCorrect ?? null] : each.labels,
  );
  return [true, false].every(
    (wanted) => labels.filter((label) => label === wanted).length >= LEAST_OF_EACH_LABEL,
  );
}
