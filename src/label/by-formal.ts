import { Random } from "../core/random.js";
import type { LabelledSolution } from "../data/labelled.js";
import { splitSteps } from "../math/steps/split.js";
import { partThinking } from "../math/steps/thinking.js";
import { seedAt } from "../search/seed.js";
import type { Prover } from "./formal/prover.js";
import { type FormalKind, formalTask } from "./formal/task.js";
import { z3Prover } from "./formal/z3.js";
import { Dropped, type Meter, type StepwiseRow } from "./outcome.js";
import { type Sampling, sample } from "./solutions.js";

/** So that a step is not always one inference. */
const MERGE_CHANCE = 0.2;

export const formalKinds: readonly FormalKind[] = ["logic", "word"];

export interface FormalItem {
  readonly kind: FormalKind;
  readonly seed: number;
}

/** The kinds take turns. A larger `count` begins with the items of a smaller one. */
export function formalItems(count: number, kinds: readonly FormalKind[], seed: number): FormalItem[] {
  return Array.from({ length: count }, (_, index) => ({
    kind: kinds[index % kinds.length] as FormalKind,
    seed: seedAt(seed, `formal/${index}`),
  }));
}

/** Earlier steps are trusted (as in FoVer), so those after an error have labels too, and stay in the row. */
export async function labelFormally(
  { kind, seed }: FormalItem,
  { prover, sampling }: { readonly prover: Prover; readonly sampling?: Sampling },
  meter: Meter,
): Promise<StepwiseRow> {
  const task = formalTask(kind, seed);
  const written = sampling
    ? stepsIn(await sample(task.problem, 0, sampling, meter), kind)
    : task.generatedSteps();
  if (written.length === 0) throw new Dropped("no_steps");
  const verdicts = await task.label(written, (query) => prover(query, meter.signal));
  if (!verdicts) throw new Dropped("undecided");
  // A stream of its own: the task's first draw decides whether it has an error.
  const { steps, labels } = merged(written, verdicts, new Random(seedAt(seed, "merge")));
  return { prompt: task.problem, completions: steps, labels, source: "formal", kind };
}

/** Generated solutions to `count` problems, less any that the prover cannot label. `split` names the kind. */
export async function formalExamples(
  count: number,
  seed: number,
  signal: AbortSignal,
  prover: Prover = z3Prover,
): Promise<LabelledSolution[]> {
  const examples: LabelledSolution[] = [];
  for (const item of formalItems(count, formalKinds, seed)) {
    const row = await labelFormally(item, { prover }, { spend: () => {}, signal }).catch((error) => {
      if (!(error instanceof Dropped)) throw error;
    });
    if (row)
      examples.push({ problem: row.prompt, steps: row.completions, labels: row.labels, split: item.kind });
  }
  return examples;
}

/** A proof has a step on each line, and cites steps by their numbers, which `splitSteps` would leave out. */
function stepsIn(solution: string, kind: FormalKind): string[] {
  if (kind === "word") return splitSteps(solution).map(({ text }) => text);
  return partThinking(solution).text.match(/\S(?:.*\S)?/g) ?? [];
}

/** A step that joins the one before is correct only if both were. */
function merged(
  written: readonly string[],
  verdicts: readonly boolean[],
  random: Random,
): { steps: string[]; labels: boolean[] } {
  const [steps, labels]: [string[], boolean[]] = [[], []];
  for (const [at, step] of written.entries()) {
    const joins = at > 0 && random.chance(MERGE_CHANCE);
    steps.push(joins ? `${steps.pop()}\n${step}` : step);
    labels.push((!joins || labels.pop() === true) && verdicts[at] === true);
  }
  return { steps, labels };
}
