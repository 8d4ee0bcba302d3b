// A reader takes about a second over each attempt, so all arms and seeds play on one fixed set, which is read once.
import { join } from "node:path";
import { z } from "zod";
import { bucketOf } from "../../src/core/bucket.js";
import { sum } from "../../src/core/numbers.js";
import { packagePath } from "../../src/core/package-path.js";
import { Random } from "../../src/core/random.js";
import { type Edit, editsOf, OF_ANY_STEP } from "../../src/data/injector/edits.js";
import type { ReferenceSolution } from "../../src/data/injector/rewrite.js";
import type { LabelledSolution } from "../../src/data/labelled.js";
import { readRows } from "../../src/data/rows.js";
import { formalExamples } from "../../src/label/by-formal.js";
import type { Prover } from "../../src/label/formal/prover.js";
import { isRefuted, judgeAttempt } from "../../src/training/game/oracle.js";
import { referenceOf } from "../../src/training/game/references.js";
import { type Restyled, restyled } from "../../src/training/game/restyle.js";
import { shownTo } from "../../src/training/shown.js";

/** How many short solutions each file gives, and the most characters of a problem with its steps. */
const SOURCES = [
  { file: "gsm8k", count: 70, longest: 400 },
  { file: "math", count: 40, longest: 300 },
];
const EDITS_EACH = 6;
const HELD_OUT_IN_FIVE = 2;
const FORMAL = { generated: 200, steps: 5, logic: 24, word: 18 };

/** A sound solution, and the edits that a generator may choose among. All are wrong, and pass the exact checks. */
export interface Position extends ReferenceSolution {
  readonly source: string;
  readonly edits: readonly Edit[];
}

export interface Material {
  readonly played: readonly Position[];
  readonly heldOut: readonly Position[];
  /** A right and a wrong next step in one voice, on problems of our own. They are model-written. */
  readonly twins: readonly LabelledSolution[];
  readonly restyled: readonly Restyled[];
}

const Worked = z.object({ problem: z.string(), solution: z.string() });
const Twins = z.object({
  problem: z.string(),
  prefix: z.array(z.string()),
  right: z.string(),
  wrong: z.string(),
});

export async function readMaterial(data: string): Promise<Material> {
  const positions: Position[] = [];
  for (const source of SOURCES) positions.push(...(await positionsIn(data, source)));
  const played = positions.filter((_, at) => at % 5 >= HELD_OUT_IN_FIVE);
  const pairs = (await readRows(packagePath("bench/game/twins.jsonl"))).map(({ value }) => {
    const { problem, prefix, right, wrong } = Twins.parse(value);
    return [right, wrong].map((step) => ({
      problem,
      steps: [...prefix, step],
      labels: [...prefix.map(() => true), step === right],
    }));
  });

  // A closing step spares the one before it the care that an edit takes of an answer.
  const inAnotherStyle = ({ problem, steps, labels }: LabelledSolution): Restyled[] => {
    const closed = { problem, steps: [...steps, "Answer: 0"], labels: [...labels, null] };
    const pair = restyled(closed, steps.length - 1, true, randomFor(problem));
    return pair ? [pair] : [];
  };
  const styled = [
    ...played.map((position) => {
      const random = randomFor(position.problem, "style");
      const edit = random.pick(position.edits);
      return random.chance(0.5) ? attemptAt(position, edit) : soundUpTo(position, edit.at);
    }),
    ...pairs.map((pair) => randomFor(pair[0]?.problem, "style").pick(pair)),
  ];
  return {
    played,
    heldOut: positions.filter((position) => !played.includes(position)),
    twins: pairs.flat(),
    restyled: styled.flatMap(inAnotherStyle),
  };
}

/** The shortest that a prover labels, cut to their first steps, among which one is wrong. */
export async function readFormal(prover: Prover, signal: AbortSignal): Promise<LabelledSolution[]> {
  const cut = (await formalExamples(FORMAL.generated, 0, signal, prover))
    .map((row) => ({
      ...row,
      steps: row.steps.slice(0, FORMAL.steps),
      labels: row.labels.slice(0, FORMAL.steps),
    }))
    .filter(({ labels }) => labels.includes(false) && labels.includes(true))
    .sort((a, b) => lengthOf(a) - lengthOf(b));
  return (["logic", "word"] as const).flatMap((kind) =>
    cut.filter(({ split }) => split === kind).slice(0, FORMAL[kind]),
  );
}

/** The sound solution, and each attempt up to its wrong step. */
export function solutionsOf(position: Position): LabelledSolution[] {
  const last = position.steps.length - 1;
  return [soundUpTo(position, last), ...position.edits.map((edit) => attemptAt(position, edit))];
}

function soundUpTo({ problem, steps, source }: Position, at: number): LabelledSolution {
  return {
    problem,
    steps: steps.slice(0, at + 1),
    labels: Array(at + 1).fill(true),
    split: `edited ${source}`,
  };
}

function attemptAt({ problem, source }: Position, { at, apply }: Edit): LabelledSolution {
  const steps = apply()?.slice(0, at + 1) ?? [];
  return { problem, steps, labels: [...Array(at).fill(null), false], split: `edited ${source}` };
}

async function positionsIn(
  data: string,
  { file, count, longest }: (typeof SOURCES)[number],
): Promise<Position[]> {
  const positions: Position[] = [];
  for (const { value } of new Random(0).shuffled(await readRows(join(data, `train/${file}.jsonl`)))) {
    const worked = Worked.parse(value);
    if (worked.problem.length + worked.solution.length > longest + 50) continue;
    const random = randomFor(worked.problem, "edits");
    const reference = referenceOf(worked, random);
    if (reference.steps.length < 2 || lengthOf(reference) > longest) continue;
    const edits = variedEdits(reference, random);
    if (edits.length === EDITS_EACH) positions.push({ ...reference, source: file, edits });
    if (positions.length === count) break;
  }
  return positions;
}

/** One of each kind, before a second of any. */
function variedEdits(reference: ReferenceSolution, random: Random): Edit[] {
  const seen = new Set<string>();
  const isUsable = (edit: Edit): boolean => {
    const { at, kind } = edit;
    const attempt = { reference, at, kind, steps: edit.apply() ?? reference.steps };
    const isShown = (steps: readonly string[]): boolean =>
      shownTo(
        { plain: true },
        { ...reference, steps, labels: Array(at + 1).fill(true) },
      ).prepared.places.includes(at);
    const text = attempt.steps[at] ?? "";
    if (seen.has(text) || judgeAttempt(attempt) !== "wrong" || isRefuted(attempt)) return false;
    seen.add(text);
    return isShown(attempt.steps) && isShown(reference.steps);
  };
  const byKind = random.shuffled(OF_ANY_STEP).map((kind) => random.shuffled(editsOf(reference, [kind])));
  const chosen: Edit[] = [];
  for (let turn = 0; chosen.length < EDITS_EACH && byKind.some(({ length }) => length > 0); turn++) {
    const left = byKind[turn % byKind.length] as Edit[];
    let edit = left.pop();
    while (edit && !isUsable(edit)) edit = left.pop();
    if (edit) chosen.push(edit);
  }
  return chosen;
}

/** A stream for each problem, so that a change to one leaves what was read of the others good. */
function randomFor(problem = "", purpose = ""): Random {
  return new Random(bucketOf(purpose + problem, 2 ** 32));
}

function lengthOf({ problem, steps }: ReferenceSolution): number {
  return sum([problem, ...steps].map(({ length }) => length));
}
