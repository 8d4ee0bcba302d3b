import { mean, sum } from "../../core/numbers.js";
import type { SolveRequest } from "../../core/solve-schema.js";
import { mayRunOut } from "../deadline.js";
import { leastCertainty } from "../deepconf.js";
import { ballotOf, type Node } from "../node.js";
import { Race } from "../race.js";
import { type Group, tallier } from "../select.js";
import { defaultLead, isScattered, type Poll, spareSamples, votesMissing } from "../settling.js";
import { LEAST_EFFORT, type Strategy } from "../strategy.js";

/** As many as a solver's client runs at once by default. */
const IN_FLIGHT = 16;
/** Each failure is a strike, and each reply halves them. A solver with this many is rate limited or down. */
const MOST_STRIKES = 2;

/**
 * Keeps samples in flight until the vote is settled, or is too scattered to settle, and cancels the rest. With a seed
 * it counts them in the order of their starts, and cancels none.
 */
const auto: Strategy = async (tree, request) => {
  const { k, seed, in_flight = IN_FLIGHT, lead = defaultLead(k) } = request;
  const mayCancel = seed === undefined;
  const [race, tally] = [new Race(tree, !mayCancel), tallier(request.certainty_weight)];
  const taken: Node[] = [];
  let [failed, strikes] = [0, 0];
  let least: number | undefined;

  for (;;) {
    const finished = taken.filter(isFinished);
    const answers = rankedAnswers(tally(finished.map(ballotOf)), finished, request);
    const effort = race.samples.length - savedByCancelling(taken);
    const affordable = Math.max(0, Math.floor(k - effort + 1 - LEAST_EFFORT));
    const poll = { ...pollOf(answers, taken), failed, left: race.running + affordable };
    const missing = votesMissing(poll, lead);
    // Until it has answered once, a solver is tried again whenever nothing else is running.
    const isFailing = strikes >= MOST_STRIKES && (race.running > 0 || finished.length > 0);
    const isOver = missing === 0 || isScattered(poll);

    const spare = strikes > 0 ? 0 : spareSamples(poll, k, mayCancel);
    const width = isOver || isFailing ? 0 : Math.min(in_flight, missing + spare);
    for (let more = Math.min(width - race.running, affordable); more > 0; more--) race.start(() => least);
    if (race.running === 0 || (isOver && mayCancel)) {
      await race.end();
      if (poll.left <= 0) return "completed";
      return missing === 0 ? "settled" : isOver ? "unsettled" : "samples_lost";
    }

    // The likely winner is scored while the rest are written, which saves a wait. A tie is left to later samples,
    // unless time may run out first.
    const leaders = answers.filter(({ backing }) => backing === poll.leader);
    for (const { nodes } of leaders.length === 1 || mayRunOut(request) ? leaders : []) {
      const sound = nodes.find(({ firstRefuted }) => firstRefuted === null);
      if (sound && !nodes.some(({ isRead }) => isRead)) void race.alongside(tree.score(sound));
    }

    const node = await race.next();
    if (node) taken.push(node);
    else failed++;
    strikes = node ? Math.floor(strikes / 2) : strikes + 1;
    least = leastCertainty(race.samples, request);
  }
};

export default auto;

interface Backed {
  readonly nodes: readonly Node[];
  readonly backing: number;
}

/** The best-backed first. In votes, a refuted sample counts for less, and scores do not count. */
function rankedAnswers(
  groups: readonly Group[],
  nodes: readonly Node[],
  { settle_on }: SolveRequest,
): Backed[] {
  return groups
    .map(({ entries, merit }) => ({
      nodes: entries.map(({ index }) => nodes[index] as Node),
      backing: settle_on === "weights" ? merit : sum(entries.map(({ support }) => support)),
    }))
    .sort((a, b) => b.backing - a.backing);
}

function pollOf(answers: readonly Backed[], taken: readonly Node[]): Omit<Poll, "failed" | "left"> {
  const [leader = 0, runnerUp = 0] = answers.map(({ backing }) => backing);
  const agreeing = Math.max(0, ...answers.map(({ nodes }) => nodes.length));
  const dissenting = taken.filter(({ path }) => !path.extras?.weak).length - agreeing;
  return { leader, runnerUp, agreeing, dissenting };
}

/** In whole samples. It goes by the text that was kept, as the tokens of a cancelled sample depend on timing. */
function savedByCancelling(samples: readonly Node[]): number {
  const typical = mean(samples.filter(isFinished).map(({ path }) => path.text.length));
  const cancelled = samples.filter(({ refuted }) => refuted);
  return sum(cancelled.map(({ path }) => 1 - Math.max(LEAST_EFFORT, path.text.length / typical || 0)));
}

function isFinished({ path }: Node): boolean {
  return path.state === "finished";
}
