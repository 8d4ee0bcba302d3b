import type { GateReport } from "../../core/gate-schema.js";
import { sum } from "../../core/numbers.js";
import { Random } from "../../core/random.js";
import type { EditKind } from "../../data/injector/edits.js";
import type { LabelledSolution } from "../../data/labelled.js";
import { type AboutProblem, countProblems, familyOf } from "../../data/problem-key.js";
import type { Solutions } from "../data-files.js";
import { probeSolutions } from "../game/probes.js";

/** A bootstrap over fewer problems than this gives intervals that are too narrow. */
export const FEWEST_PROBLEMS = 20;
const FEWEST_OF_A_LABEL = 10;
export const MOST_PROBLEMS = 400;
/** About 60,000 tokens, which take a small network a minute on one core. A slow reader's take it five on two. */
export const MOST_CHARACTERS = { usual: 200_000, slow: 25_000 };
/** A pool of hundreds of solutions to one problem would otherwise crowd out the other problems. */
const MOST_SOLUTIONS_A_PROBLEM = 6;

export interface HeldOut {
  readonly source: GateReport["held_out"]["source"];
  readonly solutions: readonly LabelledSolution[];
  /** How many problems there were to sample from. */
  readonly available: number;
}

export interface Sampling {
  readonly seed: number;
  /** How much text the gate may be given, once it has enough problems. */
  readonly gateCharacters?: number;
  /** The kinds of error that are put into worked solutions. */
  readonly gateEdits?: readonly EditKind[];
}

/** A seeded sample of whole problems. A worked solution is judged as it is, and in copies with an error. */
export function sampleHeldOut(
  source: HeldOut["source"],
  given: Solutions,
  { seed, gateCharacters = MOST_CHARACTERS.usual, gateEdits }: Sampling,
): HeldOut {
  const random = new Random(seed);
  const families = [...new Set([...given.labelled, ...given.worked].map(familyOf))];
  const drawn = new Map(
    random
      .shuffled(families)
      .slice(0, MOST_PROBLEMS)
      .map((family): [string, LabelledSolution[]] => [family, []]),
  );
  const isDrawn = (row: AboutProblem): boolean => drawn.has(familyOf(row));
  // A probe's kind of error is no split, as its sound twin would fall in another.
  const probes = probeSolutions(given.worked.filter(isDrawn), seed, gateEdits).map(
    ({ problem, steps, labels }) => ({
      problem,
      steps,
      labels,
      split: "probes",
    }),
  );
  for (const row of [...given.labelled, ...probes]) drawn.get(familyOf(row))?.push(row);

  const chosen: LabelledSolution[][] = [];
  let characters = 0;
  for (const all of [...drawn.values()].filter((rows) => rows.length > 0)) {
    if (characters >= gateCharacters && shortfall(chosen.flat()) === undefined) break;
    const rows = random.shuffled(all).slice(0, MOST_SOLUTIONS_A_PROBLEM);
    characters += charactersToRead(rows);
    chosen.push(rows);
  }
  return { source, solutions: chosen.flat(), available: families.length };
}

/** Why these solutions could not tell two PRMs apart, if so. */
export function shortfall(solutions: readonly LabelledSolution[]): string | undefined {
  const having = (label: boolean): number =>
    countProblems(solutions.filter(({ labels }) => labels.includes(label)));
  const [problems, wrong, correct] = [countProblems(solutions), having(false), having(true)];
  if (problems >= FEWEST_PROBLEMS && Math.min(wrong, correct) >= FEWEST_OF_A_LABEL) return undefined;
  return (
    `it needs ${FEWEST_PROBLEMS} problems, ${FEWEST_OF_A_LABEL} with a wrong step and ${FEWEST_OF_A_LABEL} ` +
    `with a correct one, and has ${problems}, ${wrong} and ${correct}`
  );
}

/** Text that solutions share is read once, through the prefix cache. */
function charactersToRead(rows: readonly LabelledSolution[]): number {
  const pieces = rows.flatMap(({ problem, steps }) => {
    const texts = [problem, ...steps];
    return texts.map((text, index) => [texts.slice(0, index + 1).join("\n"), text.length] as const);
  });
  return sum([...new Map(pieces).values()]);
}
