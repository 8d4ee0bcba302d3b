import type { Random } from "../../core/random.js";
import { nearMiss, numbersIn, replaceNumbers, written } from "../injector/numerals.js";
import {
  type NotedLine,
  readCalculation,
  resultOf,
  type Term,
  writeCalculation,
} from "./calculator-notes.js";
import type { Draft, Source } from "./draft.js";

/** Models seldom go on from a negative or ragged count, so most edits that give one are thrown away. */
const RAGGED_KEPT = 0.3;

/** Rewrites a calculation's terms wrongly. `known` holds the givens and the earlier results. */
type Mistake = (terms: readonly Term[], known: readonly number[], random: Random) => Term[];

const wrongOperation: Mistake = (terms, _known, random) => {
  const at = random.pick(indexesOf(terms, (term) => "+-*/".includes(String(term))));
  return terms.with(at, random.pick(["+", "-", "*", "/"]));
};
const wrongQuantity: Mistake = (terms, known, random) =>
  terms.with(anOperand(terms, random), random.pick(known));
const inventedQuantity: Mistake = (terms, _known, random) => {
  const at = anOperand(terms, random);
  return terms.with(at, nearMiss(Number(terms[at]), random));
};
const extraTerm: Mistake = (terms, known, random) => [
  ...terms,
  random.pick(["+", "-", "*"]),
  random.pick(known),
];
const droppedTerm: Mistake = (terms) => (terms.length > 3 ? terms.slice(0, -2) : [...terms]);
const MISTAKES = [wrongOperation, wrongQuantity, wrongQuantity, inventedQuantity, extraTerm, droppedTerm];

/** A word problem whose solution has calculator notes, which let a mistake be carried through to the answer. */
export function wordSource(problem: string, solution: string): Source | null {
  const read = solution
    .split("\n")
    .filter((line) => line.trim() && !line.startsWith("####"))
    .map(readCalculation);
  const lines = read.filter((line) => line !== null);
  const answer = lines.at(-1)?.result ?? Number.NaN;
  if (lines.length < read.length || Number.isNaN(answer)) return null;

  const draft = (all: readonly NotedLine[], wrongAt: number | null): Draft => ({
    problem,
    lines: all.map(writeCalculation),
    wrongAt,
    answer: written(all.findLast(({ terms }) => terms.length > 0)?.result ?? Number.NaN),
  });
  return {
    kind: "word",
    problem,
    sound: () => draft(lines, null),
    flawed(random) {
      const at = random.pick(indexesOf(lines, ({ terms }) => terms.length > 0));
      const edit = random.pick([misreason, misreason, misreason, misreason, miscalculate, skip, skip]);
      const edited = edit(lines, at, numbersIn(problem), random);
      const results = edited?.lines.filter(({ terms }) => terms.length > 0).map(({ result }) => result) ?? [];
      const ragged = results.some(
        (result) => result <= 0 || (Number.isInteger(answer) && !Number.isInteger(result)),
      );
      // An edit that still reaches the answer may be no mistake at all.
      if (!edited || results.length === 0 || results.at(-1) === answer || !results.every(Number.isFinite))
        return null;
      return ragged && !random.chance(RAGGED_KEPT) ? null : draft(edited.lines, edited.wrongAt);
    },
  };
}

type Edit = (
  lines: readonly NotedLine[],
  at: number,
  givens: readonly number[],
  random: Random,
) => { lines: NotedLine[]; wrongAt: number } | null;

const misreason: Edit = (lines, at, givens, random) => {
  const line = lines[at] as NotedLine;
  const known = [...givens, ...lines.slice(0, at).map(({ result }) => result)].filter(Number.isFinite);
  if (known.length === 0) return null;
  const terms = random.pick(MISTAKES)(line.terms, known, random);
  return replaceLine(lines, at, terms, resultOf(terms));
};

const miscalculate: Edit = (lines, at, _givens, random) => {
  const { terms, result } = lines[at] as NotedLine;
  return replaceLine(lines, at, terms, nearMiss(result, random));
};

/** Leaves a calculation out, so that its first operand is later taken for its result, or the work stops short. */
const skip: Edit = (lines, at) => {
  const { terms, result } = lines[at] as NotedLine;
  const rest = lines.slice(at + 1);
  const firstUse = rest.findIndex((line) => line.terms.includes(result));
  if (firstUse < 0 && rest.length > 0) return null;
  const stale = terms.find((term) => typeof term === "number") ?? result;
  return {
    lines: [...lines.slice(0, at), ...carry(rest, result, stale)],
    wrongAt: at + Math.max(0, firstUse),
  };
};

function replaceLine(
  lines: readonly NotedLine[],
  at: number,
  terms: readonly Term[],
  result: number | null,
): ReturnType<Edit> {
  const line = lines[at] as NotedLine;
  if (result === null || result === line.result) return null;
  const edited = { ...reworded(line, new Map([[line.result, result]])), terms, result };
  return {
    lines: [...lines.slice(0, at), edited, ...carry(lines.slice(at + 1), line.result, result)],
    wrongAt: at,
  };
}

/** Works the later lines out again from a changed value, so that their arithmetic still holds. */
function carry(lines: readonly NotedLine[], from: number, to: number): NotedLine[] {
  const changes = new Map([[from, to]]);
  return lines.map((line) => {
    if (line.terms.length === 0) return reworded(line, changes);
    const terms = line.terms.map((term) => (typeof term === "number" ? (changes.get(term) ?? term) : term));
    const result = resultOf(terms) ?? Number.NaN;
    changes.set(line.result, result);
    return { ...reworded(line, changes), terms, result };
  });
}

function reworded(line: NotedLine, changes: ReadonlyMap<number, number>): NotedLine {
  return {
    ...line,
    before: replaceNumbers(line.before, changes),
    after: replaceNumbers(line.after, changes),
  };
}

function anOperand(terms: readonly Term[], random: Random): number {
  return random.pick(indexesOf(terms, (term) => typeof term === "number"));
}

function indexesOf<T>(items: readonly T[], test: (item: T) => boolean): number[] {
  return items.flatMap((item, index) => (test(item) ? [index] : []));
}
