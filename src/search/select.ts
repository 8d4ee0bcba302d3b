import { mean, sum } from "../core/numbers.js";
import type { SelectionRule } from "../core/solve-schema.js";
import type { Verification } from "../core/verify-schema.js";
import { answerComparer, answerGrouper } from "../math/answers/compare.js";
import { DEFAULT_TRUST } from "../prm/recipe.js";
import { CERTAINTY_WEIGHT } from "./deepconf.js";
import { NO_CALLS, type Value } from "./values/reader.js";

/** What selection needs to know of a finished solution. */
export interface Ballot
  extends Pick<Verification, "answer" | "answer_marked" | "trust" | "off_topic" | "first_refuted"> {
  readonly score: number | null;
  /** The solver's own, where it gave log probabilities. */
  readonly certainty?: number;
  readonly repairs?: readonly unknown[];
  readonly kind?: Value["kind"];
}

export interface Selection {
  /** The winner's index among the ballots. */
  readonly index: number;
  /** The distinct answers, the commonest first. */
  readonly groups: readonly Group[];
}

/** A refuted solution seldom has the right answer. */
const REFUTED_WEIGHT = 0.2;
/** Work that seems off topic may answer another question. */
const OFF_TOPIC_SHARE = 0.25;
/** A solver that forgets to mark its answer is right about as often, so this only breaks near ties. */
const UNMARKED_SHARE = 0.9;
/** Several times what it takes to compare every pair of 256 ordinary answers. */
const WORK_PER_VOTE = 500_000;

interface Entry {
  readonly index: number;
  readonly ballot: Ballot;
  /** One vote, or less if it is refuted. */
  readonly support: number;
  /** That, moved by its score as far as the PRM is trusted. */
  readonly earned: number;
  /** That, moved by the solver's certainty. */
  readonly merit: number;
}

/** The ballots that give one answer, with their merits summed. */
export interface Group {
  readonly answer: string;
  readonly entries: Entry[];
  merit: number;
}

/** Chooses a winner, or null from no ballots. One with no answer wins only where none has an answer. */
export function select(ballots: readonly Ballot[], rule: SelectionRule, tally = tallier()): Selection | null {
  if (ballots.length === 0) return null;
  const groups = tally(ballots);
  if (groups.length === 0) return { index: bestEntry(weigh(ballots, 0)).index, groups };

  const winner = rules[rule](inContention(groups));
  const index = bestEntry(winner.entries).index;
  return { index, groups: groups.sort((a, b) => b.entries.length - a.entries.length) };
}

/** The distinct answers, in the order in which they first appear. */
export type Tally = (ballots: readonly Ballot[]) => Group[];

/** For a vote that is counted again and again. No two answers are compared twice. */
export function tallier(certaintyWeight = CERTAINTY_WEIGHT): Tally {
  const groupOf = answerGrouper(answerComparer(WORK_PER_VOTE));
  return (ballots) => groupByAnswer(weigh(ballots, certaintyWeight), groupOf);
}

const rules: Record<SelectionRule, (groups: readonly Group[]) => Group> = {
  weighted: (groups) => top(groups, (group) => [group.merit, group.entries.length]),

  majority: (groups) => top(groups, (group) => [group.entries.length, group.merit]),

  best: (groups) =>
    top(groups, (group) => [...standing(bestEntry(group.entries)), group.merit, group.entries.length]),

  /** Hybrid majority reward: the vote where it has half of all votes, else the best solution. */
  hmr(groups) {
    const commonest = rules.majority(groups);
    return 2 * commonest.entries.length >= sum(groups.map((group) => group.entries.length))
      ? commonest
      : rules.best(groups);
  },

  /** Weighted reward frequency: mean score and frequency count equally, each scaled to [0, 1]. */
  wrf(groups) {
    const reward = minMaxScaled(groups, (group) => group.merit / group.entries.length);
    const frequency = minMaxScaled(groups, (group) => group.entries.length);
    return top(groups, (group) => [reward(group) + frequency(group), group.merit]);
  },
};

/**
 * Only a proof takes more than the trusted share of a vote, so by default nothing less overrules five samples with
 * three. A ballot with no score takes the lowest of the others', and one with no certainty their mean. With neither,
 * every rule is a plain vote.
 */
function weigh(ballots: readonly Ballot[], certaintyWeight: number): Entry[] {
  const trust = ballots.reduce((most, ballot) => Math.max(most, ballot.trust), 0);
  const lowest = ballots.reduce(
    (least, ballot) => (ballot.first_refuted === null ? Math.min(least, ballot.score ?? 1) : least),
    1,
  );
  const floor = 1 - Math.max(trust, DEFAULT_TRUST);
  const certainties = ballots.flatMap(({ certainty }) => certainty ?? []);
  const [usual, surest] = [mean(certainties), Math.max(0, ...certainties)];
  return ballots.map((ballot, index) => {
    const support = ballot.first_refuted === null ? 1 : REFUTED_WEIGHT;
    const credit = 1 - trust + trust * (ballot.score ?? lowest);
    const kept = ballot.off_topic ? OFF_TOPIC_SHARE : ballot.answer_marked ? 1 : UNMARKED_SHARE;
    const sure = surest > 0 ? (Math.max(0, ballot.certainty ?? usual) / surest) ** certaintyWeight : 1;
    const weight = (share: number): number => support * (floor + share * (credit - floor));
    return { index, ballot, support, earned: weight(kept), merit: weight(kept * sure) };
  });
}

function groupByAnswer(entries: readonly Entry[], groupOf: (answer: string) => number): Group[] {
  const groups = new Map<string | number, Group>();
  for (const entry of entries) {
    const { answer } = entry.ballot;
    if (answer === null) continue;
    const key = isValue(entry) ? answer : groupOf(answer);
    const group = groups.get(key) ?? { answer, entries: [], merit: 0 };
    groups.set(key, group);
    group.entries.push(entry);
    group.merit += entry.merit;
  }
  return [...groups.values()];
}

/** A value has one spelling, and must not be read as maths. */
function isValue({ ballot: { kind, answer } }: Entry): boolean {
  return kind === "prose" ? answer === NO_CALLS : kind !== undefined;
}

/** To reply is one choice, however the replies differ. Where more samples make it than any one call, no call wins. */
function inContention(groups: readonly Group[]): readonly Group[] {
  const isCall = ({ entries }: Group): boolean => entries[0]?.ballot.kind === "calls";
  const replies = groups.filter((group) => !isCall(group));
  const replying = sum(replies.map(({ entries }) => entries.length));
  return groups.some((group) => isCall(group) && group.entries.length >= replying) ? groups : replies;
}

/** Between equals, a solution that is all the solver's own goes first. */
function standing({ earned, merit, ballot }: Entry): number[] {
  return [earned, Number(ballot.score !== null), -(ballot.repairs?.length ?? 0), merit];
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
