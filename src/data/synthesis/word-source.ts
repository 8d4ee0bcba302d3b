import { type EditKind, editsOf } from "../injector/edits.js";
import { draftLine } from "./calculator-notes.js";
import type { Source } from "./draft.js";

/** Models seldom go on from a negative or ragged count, so most edits that give one are thrown away. */
const RAGGED_KEPT = 0.3;
/** How often each kind of error is drawn. */
const DRAWS = {
  sign: 1,
  operation: 1,
  quantity: 3,
  invented: 1,
  extra_term: 1,
  dropped: 1,
  slip: 2,
  skipped: 4,
};
const KINDS = Object.entries(DRAWS).flatMap(([kind, times]) => Array<EditKind>(times).fill(kind as EditKind));

/** A word problem whose solution has calculator notes, which let a mistake be carried through to the answer. */
export function wordSource(problem: string, solution: string): Source | null {
  const read = solution
    .split("\n")
    .filter((line) => line.trim() && !line.startsWith("####"))
    .map(draftLine);
  const lines = read.filter((line) => line !== null);
  const [answer] = resultsIn(lines.slice(-1));
  if (lines.length < read.length || answer === undefined) return null;

  return {
    kind: "word",
    problem,
    sound: () => ({ problem, lines, wrongAt: null, answer }),
    flawed(random) {
      const at = random.int(0, lines.length - 1);
      const kind = random.pick(KINDS);
      const edits = editsOf({ problem, steps: lines }, [kind]).filter((edit) => edit.at === at);
      const edited = random.shuffled(edits)[0]?.apply() ?? [];
      const kept = (all: string[]): string[] => (kind === "skipped" ? all.toSpliced(at, 1) : all);
      const [flawed, sound] = [kept(edited), kept(lines)];
      const results = resultsIn(flawed);
      const reached = results.at(-1) ?? answer;
      const ragged = results.some(
        (each) => Number(each) <= 0 || (each.includes(".") && !answer.includes(".")),
      );
      // An edit that still reaches the answer may be no mistake at all.
      if (reached === answer || (ragged && !random.chance(RAGGED_KEPT))) return null;
      const changed = flawed.findIndex((line, index) => line !== sound[index]);
      return { problem, lines: flawed, wrongAt: changed < 0 ? flawed.length : changed, answer: reached };
    },
  };
}

function resultsIn(lines: readonly string[]): string[] {
  return lines.flatMap((line) => /(?<= = )-?[\d.]+(?=\$)/.exec(line) ?? []);
}
