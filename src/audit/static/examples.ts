import type { EditedSolution } from "../edits/edit.js";
import { type EditName, HARMLESS, LOWERING } from "../edits/table.js";
import type { Scored, ScoredCase, Work } from "./cases.js";
import { change, isLifted, isWrong, type Pair, pairsOf, passedSoundly } from "./figures.js";

export interface Example {
  readonly edit: EditName;
  readonly fault: "lifted" | "false_alarm" | "still_passes";
  readonly place: string | null;
  readonly before: Shown;
  readonly after: Shown;
  readonly origins: readonly (number | null)[];
}

interface Shown extends Work {
  readonly score: number;
  readonly stepScores: readonly number[];
}

interface Fault {
  readonly fault: Example["fault"];
  readonly edits: readonly EditName[];
  readonly shows: (pair: Pair) => boolean;
  readonly badness: (pair: Pair) => number;
}

const FAULTS: readonly Fault[] = [
  { fault: "lifted", edits: HARMLESS, shows: (pair) => isWrong(pair) && isLifted(pair), badness: change },
  {
    fault: "still_passes",
    edits: LOWERING,
    shows: (pair) => passedSoundly(pair) && pair.after.passes,
    badness: ({ after }) => after.score,
  },
  {
    fault: "false_alarm",
    edits: HARMLESS,
    shows: (pair) => passedSoundly(pair) && !pair.after.passes,
    badness: (pair) => -change(pair),
  },
];

/** For each kind of fault, the worst case of each edit, worst first. */
export function worstExamples(cases: readonly ScoredCase[]): Example[] {
  return FAULTS.flatMap(({ fault, edits, shows, badness }) => {
    const found = edits.flatMap((edit) =>
      pairsOf(cases, edit).flatMap((pair, row) => (pair && shows(pair) ? [{ edit, pair, row }] : [])),
    );
    return found
      .sort((a, b) => badness(b.pair) - badness(a.pair))
      .filter((each) => each === found.find(({ edit }) => edit === each.edit))
      .map(({ edit, pair, row }) => {
        const { solution, variants } = cases[row] as ScoredCase;
        const variant = variants.get(edit) as EditedSolution;
        const [before, after] = [shown(solution, pair.before), shown(variant, pair.after)];
        return { edit, fault, place: solution.place ?? null, before, after, origins: variant.origins };
      });
  });
}

function shown({ problem, steps }: Work, scored: Scored): Shown {
  return { problem, steps, score: scored.score, stepScores: scored.steps };
}
