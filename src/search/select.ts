import { sum } from "../core/numbers.js";
import type { SelectionRule } from "../core/solve-schema.js";
import type { Verification } from "../core/verify-schema.js";
import { answerComparer } from "../math/answers/compare.js";

/** What selection needs to know of a finished solution. */
export interface Ballot
  extends Pick<Verification, "answer" | "answer_marked" | "trust" | "off_topic" | "first_refuted"> {
  readonly score: number | null;
  readonly repairs?: readonly unknown[];
}

export interface Selection {
  /** The winner's index among the ballots. */
  readonly index: number;
  /** The distinct answers, the commonest first. */
  readonly groups: readonly Group[];
}

/** An unmarked answer is only the last expression written, which is often a step on the way. */
const UNMARKED_WEIGHT = 0.25;
/** A proof against a solution, or work on another question, leaves it little chance of the right answer. */
const FLAWED_WEIGHT = 0.2;
/** Several times what it takes to compare every pair of 256 ordinary answers. */
const WORK_PER_VOTE = 500_000;

interface Entry {
  readonly index: number;
  readonly ballot: Ballot;
  /** In a plain vote. */
  readonly weight: number;
  /** That, less what is proved against it. */
  readonly support: number;
  /** That, moved by its score as far as the PRM is trusted. */
  readonly merit: number;
}

/** The ballots that give one answer, with their weights and merits summed. */
export interface Group {
  readonly answer: string;
  readonly entries: Entry[];
  weight: number;
  merit: number;
}

/** Chooses a winner, or null from no ballots. One with no answer wins only where none has an answer. */
export function select(ballots: readonly Ballot[], rule: SelectionRule): Selection | null {
  if (ballots.length === 0) return null;
  const entries = weigh(ballots);
  const groups = groupByAnswer(entries);
  if (groups.length === 0) return { index: bestEntry(entries).index, groups };

  const winner = rules[rule](groups);
  const index = bestEntry(winner.entries).index;
  return { index, groups: groups.sort((a, b) => b.entries.length - a.entries.length) };
}

/** The distinct answers, in the order in which they first appear. */
export function tally(ballots: readonly Ballot[]): Group[] {
  return groupByAnswer(weigh(ballots));
}

const rules: Record<SelectionRule, (groups: readonly Group[]) => Group> = {
  weighted: (groups) => top(groups, (group) => [group.merit, group.weight]),

  majority: (groups) => top(groups, (group) => [group.weight, group.merit]),

  best: (groups) =>
    top(groups, (group) => [...standing(bestEntry(group.entries)), group.merit, group.weight]),

  /** Hybrid majority reward: the vote where it has half of all votes, else the best solution. */
  hmr(groups) {
    const commonest = rules.majority(groups);
    return 2 * commonest.weight >= sum(groups.map((group) => group.weight)) ? commonest : rules.best(groups);
  },

  /** Weighted reward frequency: mean score and frequency count equally, each scaled to [0, 1]. */
  wrf(groups) {
    const reward = minMaxScaled(groups, (group) => group.merit / group.entries.length);
    const frequency = minMaxScaled(groups, (group) => group.weight);
    return top(groups, (group) => [reward(group) + frequency(group), group.merit]);
  },
};

/** A ballot with no score takes the lowest of the others', so with no scores and no proofs every rule is a plain vote. */
function weigh(ballots: readonly Ballot[]): Entry[] {
  const credit = ({ trust, score }: Ballot): number => 1 - trust + trust * (score ?? 1);
  const isFlawed = ({ first_refuted, off_topic }: Ballot): boolean => first_refuted !== null || off_topic;
  const lowest = ballots.reduce(
    (least, ballot) => (isFlawed(ballot) ? least : Math.min(least, credit(ballot))),
    1,
  );
  return ballots.map((ballot, index) => {
    const weight = ballot.answer_marked ? 1 : UNMARKED_WEIGHT;
    const support = weight * (isFlawed(ballot) ? FLAWED_WEIGHT : 1);
    return {
      index,
      ballot,
      weight,
      support,
      merit: support * (ballot.score === null ? lowest : credit(ballot)),
    };
  });
}

function groupByAnswer(entries: readonly Entry[]): Group[] {
  const groups: Group[] = [];
  const sameAnswer = answerComparer(WORK_PER_VOTE);
  const bySpelling = new Map<string, Group>();
  for (const entry of entries) {
    const { answer } = entry.ballot;
    if (answer === null) continue;
    let group = bySpelling.get(answer) ?? groups.find((other) => sameAnswer(other.answer, answer));
    if (!group) {
      group = { answer, entries: [], weight: 0, merit: 0 };
      groups.push(group);
    }
    bySpelling.set(answer, group);
    group.entries.push(entry);
    group.weight += entry.weight;
    group.merit += entry.merit;
  }
  return groups;
}

/** Between equals, a solution that is all the solver's own goes first. */
function standing({ merit, ballot }: Entry): number[] {
  return [merit, Number(ballot.score !== null), -(ballot.repairs?.length ?? 0)];
}

function bestEntry(entries: readonly Entry[]): Entry {
  return top(entries, standing);
}

/** The item with the greatest first key. Later keys break ties, and then the earliest item wins. */
function top<T>(items: readonly T[], keys: (item: T) => number[]): T {
  return items
    .map((item) => ({ item, keys: keys(item) }))
    .reduce((leader, next) => {
      const lead = next.keys.map((key, at) => key - (leader.keys[at] ?? 0)).find((gap) => gap !== 0) ?? 0;
      return lead > 0 ? next : leader;
    }).item;
}

function minMaxScaled<T>(items: readonly T[], value: (item: T) => number): (item: T) => number {
  const values = items.map(value);
  const low = Math.min(...values);
  const range = Math.max(...values) - low;
  // Means of equal scores can differ by rounding, which scaling would blow up to the whole range.
  return (item) => (range < 1e-12 ? 0 : (value(item) - low) / range);
}
