import { ballotOf, type Node } from "./node.js";
import { type Group, select, type Tally } from "./select.js";
import type { Tree } from "./tree.js";

/**
 * Scores the winner of a weighted vote, and others only until no score could change its answer. Each round may score
 * twice as many as the last, so that a close vote takes few waits for the PRM.
 */
export async function scoreContenders(tree: Tree, finalists: readonly Node[], tally: Tally): Promise<void> {
  for (let each = 1; ; ) {
    const winner = select(finalists.map(ballotOf), "weighted", tally)?.index;
    if (winner === undefined) return;
    const node = finalists[winner] as Node;
    if (!node.isRead) {
      await tree.score(node);
      continue;
    }
    const unread = contenders(finalists, winner, tally).flatMap(({ entries }) =>
      entries
        .toSorted((a, b) => b.support - a.support)
        .map(({ index }) => finalists[index] as Node)
        .filter(({ isRead }) => !isRead)
        .slice(0, each),
    );
    if (unread.length === 0) return;
    await Promise.all(unread.map((node) => tree.score(node)));
    each *= 2;
  }
}

/** The winner's answer and those that would reach it, if every score to come went against it. None if it is safe. */
function contenders(finalists: readonly Node[], winner: number, tally: Tally): Group[] {
  // Until the PRM has read one solution, it may have the whole say.
  const trust = finalists.find(({ verification }) => verification)?.verification?.trust ?? 1;
  const ballots = finalists.map(ballotOf);
  const hasWinner = ({ entries }: Group): boolean => entries.some(({ index }) => index === winner);
  const allies = new Set(
    tally(ballots)
      .find(hasWinner)
      ?.entries.map(({ index }) => index),
  );
  const atWorst = tally(
    ballots.map((ballot, index) =>
      ballot.score === null
        ? { ...ballot, trust, score: Number(!allies.has(index)), off_topic: allies.has(index) }
        : ballot,
    ),
  );
  const least = atWorst.find(hasWinner)?.merit ?? 0;
  const reaching = atWorst.filter(({ merit }) => merit >= least);
  return trust > 0 && reaching.length > 1 ? reaching : [];
}
