import { countsOf, mean, sum } from "../../core/numbers.js";
import { ballotOf, type Node, worth } from "../node.js";
import { Restarts } from "../restarts.js";
import { tally } from "../select.js";
import { isScattered, isSettled, nextWave, type Poll } from "../settling.js";
import { LEAST_EFFORT, type Strategy } from "../strategy.js";
import type { Tree } from "../tree.js";

interface Attempt {
  readonly start: Node;
  /** None where the solver failed, or had nothing to add. */
  readonly end: Node | undefined;
}

/**
 * Samples in small waves until the weighted vote is settled, or is too scattered to settle. While it is open,
 * samples restart from the sound steps of those that went wrong. Votes are counted only between waves, so that
 * timing cannot change the search.
 */
export const auto: Strategy = async (tree, { k }) => {
  const attempts: Attempt[] = [];
  const restarts = new Restarts(tree);
  for (let effort = 0; k - effort >= LEAST_EFFORT; effort = effortOf(attempts)) {
    const poll = pollOf(attempts, (k - effort) * (attempts.length / effort || 1));
    if (isSettled(poll)) return "settled";
    if (isScattered(poll)) return "unsettled";

    const size = Math.min(nextWave(poll), Math.round(k - effort));
    const wave = await runWave(tree, await restarts.next(size, effort >= k / 2));
    for (const { start, end } of wave) restarts.learn(start, end);
    attempts.push(...wave);
  }
  return "completed";
};

async function runWave(tree: Tree, starts: readonly Node[]): Promise<Attempt[]> {
  const families = [...countsOf(starts)].map(async ([start, n]) => {
    const ends = await tree.expand(start, n, "end");
    return Array.from({ length: n }, (_, index) => ({ start, end: ends[index] }));
  });
  return (await Promise.all(families)).flat();
}

function pollOf(attempts: readonly Attempt[], left: number): Poll {
  const finished = finishedIn(attempts);
  const groups = tally(finished.map(ballotOf)).sort((a, b) => b.merit - a.merit);
  // PRMs differ in scale, so a whole vote is the best score seen, or the threshold where all are doubted.
  const trusted = Math.max(
    ...finished.map((node) => Math.max(worth(node), node.verification?.threshold ?? 0)),
  );
  const [leader = 0, runnerUp = 0] = groups.map(({ merit }) => merit / (trusted || 1));
  const agreeing = Math.max(0, ...groups.map(({ weight }) => weight));
  return { leader, runnerUp, agreeing, drawn: attempts.length, left };
}

/** In whole samples. It goes by the text that was kept, as the tokens of a cancelled sample depend on timing. */
function effortOf(attempts: readonly Attempt[]): number {
  const typical = mean(finishedIn(attempts).map(({ path }) => path.text.length));
  return sum(
    attempts.map(({ start, end }) => {
      if (!end || (!start.parent && !end.refuted)) return start.parent ? LEAST_EFFORT : 1;
      const share = (end.path.text.length - start.path.text.length) / typical;
      return Math.max(LEAST_EFFORT, share || 0);
    }),
  );
}

function finishedIn(attempts: readonly Attempt[]): Node[] {
  return attempts.flatMap(({ end }) => (end?.path.state === "finished" ? [end] : []));
}
