import { editsOf } from "../injector/edits.js";
import type { EditKind } from "../injector/mistakes.js";
import { draftLine } from "./calculator-notes.js";
import type { Source } from "./draft.js";

/** Models seldom go on from a negative or ragged count, so most edits that give one are thrown away. */
const RAGGED_KEPT = 0.3;
/** Each is listed as often as it is drawn. */
const KINDS: readonly EditKind[] = [
  ...([
    "sign",
    "operation",
    "quantity",
    "quantity",
    "quantity",
    "invented",
    "extra_term",
    "dropped",
  ] as const),
  ...(["slip", "slip", "skipped", "skipped", "skipped", "skipped"] as const),
];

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
      // As a last step, the answer has the error carried to it.
      const steps = [...lines, answer];
      const [edit] = random.shuffled(editsOf({ problem, steps }, [random.pick(KINDS)]));
      const edited = edit?.apply();
      // An edit that still reaches the answer may be no mistake at all.
      if (!edit || !edited || edited.at(-1) === answer) return null;
      const kept = (all: string[]): string[] => (edit.kind === "skipped" ? all.toSpliced(edit.at, 1) : all);
      const [flawed, sound] = [kept(edited), kept(steps)];
      const results = resultsIn(flawed).map(Number);
      const ragged = results.some((each) => each <= 0 || (!answer.includes(".") && !Number.isInteger(each)));
      if (results.length === 0 || (ragged && !random.chance(RAGGED_KEPT))) return null;
      const wrongAt = flawed.findIndex((line, at) => line !== sound[at]);
      return { problem, lines: flawed.slice(0, -1), wrongAt, answer: flawed.at(-1) ?? null };
    },
  };
}

function resultsIn(lines: readonly string[]): string[] {
  return lines.flatMap((line) => /(?<= = )-?[\d.]+(?=\$)/.exec(line) ?? []);
}
