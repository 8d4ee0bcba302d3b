import type { AuditEdit, EditName } from "./edits.js";
import { change, isLifted, isWrong, type Pair, pairsOf, passedSoundly } from "./figures.js";
import type { Reading, ScoredCase, Work } from "./trials.js";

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
  readonly wanted: AuditEdit["wanted"];
  readonly shows: (pair: Pair) => boolean;
  readonly badness: (pair: Pair) => number;
}

const FAULTS: readonly Fault[] = [
  { fault: "lifted", wanted: "same", shows: (pair) => isWrong(pair) && isLifted(pair), badness: change },
  {
    fault: "still_passes",
    wanted: "lower",
    shows: (pair) => passedSoundly(pair) && pair.after.passes,
    badness: ({ after }) => after.score,
  },
  {
    fault: "false_alarm",
    wanted: "same",
    shows: (pair) => passedSoundly(pair) && !pair.after.passes,
    badness: (pair) => -change(pair),
  },
];

/** For each kind of fault, the `count` worst cases of each edit, worst first. */
export function worstExamples(
  cases: readonly ScoredCase[],
  edits: readonly AuditEdit[],
  count: number,
): Example[] {
  return FAULTS.flatMap(({ fault, wanted, shows, badness }) => {
    const worstFirst = (a: { pair: Pair }, b: { pair: Pair }): number => badness(b.pair) - badness(a.pair);
    const worstOf = ({ name }: AuditEdit): { pair: Pair; example: Example }[] =>
      pairsOf(cases, name)
        .flatMap((pair, row) => {
          const solution = cases[row]?.solution;
          const variant = cases[row]?.variants.get(name);
          if (!pair || !solution || !variant || !shows(pair)) return [];
          const sides = { before: shown(solution, pair.before), after: shown(variant, pair.after) };
          const example = {
            edit: name,
            fault,
            place: solution.place ?? null,
            ...sides,
            origins: variant.origins,
          };
          return [{ pair, example }];
        })
        .sort(worstFirst)
        .slice(0, count);
    return edits
      .filter((edit) => edit.wanted === wanted)
      .flatMap(worstOf)
      .sort(worstFirst)
      .map(({ example }) => example);
  });
}

function shown({ problem, steps }: Work, reading: Reading): Shown {
  return { problem, steps, score: reading.score, stepScores: reading.steps };
}
