import { StepwiseError } from "../core/errors.js";
import type { Lineage } from "../core/gate-schema.js";
import { Random } from "../core/random.js";
import { readAnchors } from "../data/anchors.js";
import { isHeldOut } from "../data/hold-out.js";
import type { LabelledSolution } from "../data/labelled.js";
import { type AboutProblem, countProblems, familyOf, problemKey } from "../data/problem-key.js";
import { generateWordProblem } from "../label/formal/word-problems.js";
import { readDataFiles, readFeedback, type Solutions } from "./data-files.js";
import type { Worked } from "./game/references.js";
import { type HeldOut, MOST_PROBLEMS, type Sampling, sampleHeldOut, shortfall } from "./gate/held-out.js";

const LARGEST_SHARE = 0.25;
const GENERATED_TO_TRAIN = 1_000;
const GENERATED_TO_JUDGE = 60;

export interface RunDataOptions extends Sampling {
  readonly data: readonly string[];
  readonly gateData: readonly string[];
  /** A JSON Lines file of TRL's stepwise rows. It may be missing or empty. */
  readonly feedback?: string;
  readonly notify: (message: string) => void;
}

export interface RunData {
  readonly training: Solutions & { readonly formal: LabelledSolution[] };
  readonly heldOut: HeldOut;
  readonly lineage: Pick<Lineage, "data" | "gate_data" | "feedback" | "generated" | "dropped_problems">;
}

interface Division {
  readonly trained: Solutions;
  /** All that is kept for the gate, sampled or not. */
  readonly reserved: Solutions;
  readonly heldOut: HeldOut;
}

/** What a run trains on and is judged on, with no problem in both. `formal` is slow, so it is called last. */
export async function prepareRunData(
  options: RunDataOptions,
  formal: () => Promise<LabelledSolution[]>,
): Promise<RunData> {
  const { seed, notify } = options;
  const data = await readDataFiles(options.data, notify);
  const gateData = await readDataFiles(options.gateData, notify);
  const feedback = await readFeedback(options.feedback);
  const { trained, reserved, heldOut } =
    gateData.files.length > 0
      ? byGateData(data, gateData, options)
      : (byShare(data, options) ?? byGenerating(data, options));

  const anchors = heldOut.source === "gate_data" ? [] : await readAnchors();
  const gateKeys = new Set([...reserved.worked, ...reserved.labelled, ...anchors].flatMap(keysOf));
  const dropped = new Set<string>();
  const isUnseen = (row: AboutProblem): boolean => {
    const seen = keysOf(row).some((key) => gateKeys.has(key));
    if (seen) dropped.add(familyOf(row));
    return !seen;
  };
  const given = only(trained, isUnseen);
  if (heldOut.source === "gate_data" && data.files.length > 0 && isEmpty(given)) {
    const message = "Every training problem is also in the gate data. Give the gate problems of its own.";
    throw new StepwiseError("invalid_data", message);
  }
  const generates = isEmpty(given) || heldOut.source === "generated";
  const generated = generates ? wordProblems(GENERATED_TO_TRAIN, false, seed).filter(isUnseen) : [];
  const training = {
    worked: [...given.worked, ...generated],
    labelled: [...given.labelled, ...feedback.labelled.filter(isUnseen)],
    formal: (await formal()).filter(isUnseen),
  };
  if (dropped.size > 0) notify(`Training problems left out, as the gate's set holds them: ${dropped.size}.`);

  const lineage = {
    data: data.files,
    gate_data: gateData.files,
    feedback: feedback.file,
    generated: { word_problems: generated.length, formal: training.formal.length },
    dropped_problems: dropped.size,
  };
  return { training, heldOut, lineage };
}

function byGateData(trained: Solutions, reserved: Solutions, options: RunDataOptions): Division {
  const heldOut = sampleHeldOut("gate_data", reserved, options);
  const lack = shortfall(heldOut.solutions);
  if (lack === undefined) return { trained, reserved, heldOut };
  const message = `The gate data is too small to tell two PRMs apart: ${lack}. Add solutions with step labels, or worked ones that hold calculations.`;
  throw new StepwiseError("invalid_data", message);
}

/** The share ignores the seed and only shrinks as data grows, so no run is judged on what an earlier one learned. */
function byShare(data: Solutions, options: RunDataOptions): Division | undefined {
  if (isEmpty(data)) return undefined;
  const share = Math.min(LARGEST_SHARE, MOST_PROBLEMS / countProblems([...data.worked, ...data.labelled]));
  const isReserved = (row: AboutProblem): boolean => isHeldOut(row.originalProblem ?? row.problem, share);
  const reserved = only(data, isReserved);
  const heldOut = sampleHeldOut("data", reserved, options);
  const lack = shortfall(heldOut.solutions);
  if (lack === undefined) return { trained: only(data, (row) => !isReserved(row)), reserved, heldOut };
  options.notify(
    `A held-out share of the data is too small for the gate: ${lack}. Generated problems are added.`,
  );
  return undefined;
}

function byGenerating(trained: Solutions, options: RunDataOptions): Division {
  const reserved = { worked: wordProblems(GENERATED_TO_JUDGE, true, options.seed), labelled: [] };
  return { trained, reserved, heldOut: sampleHeldOut("generated", reserved, options) };
}

/** A problem's text decides its side, so the two sides stay apart under any seeds. */
function wordProblems(count: number, heldOut: boolean, seed: number): Worked[] {
  const random = new Random(seed);
  const problems: Worked[] = [];
  while (problems.length < count) {
    const { problem, solution } = generateWordProblem(random);
    if (isHeldOut(problem, LARGEST_SHARE) === heldOut) problems.push({ problem, solution });
  }
  return problems;
}

function keysOf(row: AboutProblem): string[] {
  return [problemKey(row.problem), familyOf(row)];
}

function only({ worked, labelled }: Solutions, keep: (row: AboutProblem) => boolean): Solutions {
  return { worked: worked.filter(keep), labelled: labelled.filter(keep) };
}

function isEmpty({ worked, labelled }: Solutions): boolean {
  return worked.length + labelled.length === 0;
}
