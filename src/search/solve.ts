import { StepwiseError } from "../core/errors.js";
import type {
  SolveCandidate,
  SolveNode,
  SolveRequest,
  SolveResult,
  StrategyName,
} from "../core/solve-schema.js";
import type { Solver } from "../core/solver.js";
import type { InContext, Verifier } from "../core/verifier.js";
import type { TokenBudget } from "./budget.js";
import { confidenceOf } from "./confidence.js";
import { atMost, Deadline } from "./deadline.js";
import { withLastResort } from "./last-resort.js";
import { ballotOf, descendants, isOpen, type Node, repairsOf, scoredStepsOf } from "./node.js";
import { PathScorer } from "./path-scorer.js";
import { Referee } from "./referee.js";
import { Refutations } from "./refutations.js";
import { Sampler } from "./sampler.js";
import { withScout } from "./scout.js";
import { select } from "./select.js";
import { auto } from "./strategies/auto.js";
import { beam } from "./strategies/beam.js";
import { bestOfK } from "./strategies/best-of-k.js";
import { dvts } from "./strategies/dvts.js";
import { mcts } from "./strategies/mcts.js";
import { particle } from "./strategies/particle.js";
import type { Strategy } from "./strategy.js";
import { Tree } from "./tree.js";

/** How long cancelled solver calls get to report what they spent. */
const USAGE_GRACE_MS = 50;

/** Searches for a solution, or chooses among `request.candidates`. `onNode` hears of parents before children. */
export async function solve(
  request: SolveRequest & InContext,
  { solver, verifier }: { solver: Solver; verifier: Verifier },
  signal: AbortSignal,
  onNode?: (node: SolveNode) => void,
): Promise<SolveResult> {
  const rule = request.select ?? (request.strategy === "majority" ? "majority" : "weighted");
  const scoreAll = request.strategy !== "majority" || rule !== "majority";
  const sampler = new Sampler(solver, request);
  const scorer = new PathScorer(verifier, request);
  const deadline = new Deadline(signal, request.budget?.max_seconds);
  try {
    const referee = refereeFor(request, verifier, deadline.signal);
    const tree = new Tree({ request, sampler, scorer, referee, scoreAll, signal: deadline.signal, onNode });
    const outcome = await deadline.within(
      withLastResort(strategyFor(request, sampler.budget))(tree, request),
    );
    tree.flush();

    const isAnswered = descendants(tree.root).some(({ answer }) => answer !== null);
    const standIn = !isAnswered && referee?.setAside ? tree.standIn(referee.setAside) : undefined;
    const nodes = descendants(tree.root);
    if (outcome !== null && nodes.every(isOpen)) throwIfBarren(nodes, sampler, solver);
    const finalists = finalistsOf(nodes);
    const selection = select(finalists.map(ballotOf), rule);
    const winner = selection && finalists[selection.index];
    if (winner && (!scoreAll || winner === standIn)) {
      winner.verification = await deadline.within(scorer.score(winner.path.text, false, deadline.signal));
    }
    const stopReason = deadline.passed || !outcome ? "deadline" : sampler.budget.reached ? "budget" : outcome;
    await atMost(USAGE_GRACE_MS, sampler.idle());

    const verification = winner?.verification;
    const result: Omit<SolveResult, "confidence"> = {
      answer: winner?.answer ?? null,
      solution: winner?.path.text ?? null,
      steps: winner ? scoredStepsOf(winner) : [],
      repairs: winner ? repairsOf(winner) : [],
      score: verification?.score ?? null,
      verdict: verification?.verdict ?? (standIn && winner === standIn ? "refuted" : null),
      threshold: verification?.threshold ?? null,
      first_error: verification?.first_error ?? null,
      first_refuted: verification?.first_refuted ?? null,
      strategy: request.strategy,
      select: rule,
      solver: request.candidates ? null : solver.name,
      prm: verification?.prm ?? verifier.id,
      candidates: finalists.map(toCandidate),
      selected: selection?.index ?? null,
      votes: selection?.votes ?? [],
      lost: {
        failed: sampler.failures.length,
        cut: nodes.filter((node) => node.path.state === "cut" && !finalists.includes(node)).length,
        refuted: nodes.filter((node) => node.refuted && !node.children.some(Boolean)).length,
      },
      stop_reason: stopReason,
      usage: { ...sampler.usage, ...scorer.usage },
    };
    return { ...result, confidence: confidenceOf(result) };
  } finally {
    deadline.close();
  }
}

function strategyFor({ strategy, candidates }: SolveRequest, budget: TokenBudget): Strategy {
  if (candidates) {
    return async (tree) => {
      await Promise.all(candidates.map((text) => tree.adopt(text)));
      return "completed";
    };
  }
  const strategies: Record<StrategyName, Strategy> = {
    auto,
    best_of_k: bestOfK,
    // The same samples; it differs in how it selects, and so in what it needs scored.
    majority: bestOfK,
    beam: withScout(beam, budget),
    dvts: withScout(dvts, budget),
    mcts: withScout(mcts, budget),
    particle: withScout(particle, budget),
  };
  return strategies[strategy];
}

/** A plain vote is the baseline that all else is measured against, so its samples stay as they are. */
function refereeFor(
  request: SolveRequest & InContext,
  verifier: Verifier,
  signal: AbortSignal,
): Referee | undefined {
  const { strategy, problem, context, repair, cancel_refuted } = request;
  if (!verifier.check || strategy === "majority" || !(repair || cancel_refuted)) return undefined;
  return new Referee(
    new Refutations(verifier.check.bind(verifier), { problem, context }, repair),
    cancel_refuted,
    signal,
  );
}

/** A solution that boxed its answer and then ran on to a token limit stands in where no finished one has an answer. */
function finalistsOf(nodes: readonly Node[]): Node[] {
  const finished = nodes.filter(({ path }) => path.state === "finished");
  if (finished.some(({ answer }) => answer !== null)) return finished;
  return nodes.filter(({ path, answer }) => path.state === "finished" || answer !== null);
}

function toCandidate(node: Node): SolveCandidate {
  return { solution: node.path.text, ...ballotOf(node), repairs: repairsOf(node), node: node.id };
}

/** No path has ended. Unless the budget is why, or repairs that led nowhere, the solver is at fault. */
function throwIfBarren(nodes: readonly Node[], { failures, budget }: Sampler, solver: Solver): void {
  if (failures.length > 0) throw failures[0];
  if (budget.reached || nodes.some(({ repairs }) => repairs.length > 0)) return;
  throw new StepwiseError(
    "solver_unavailable",
    `The solver ${solver.name} gave only empty text. Check its model and chat template. If it cannot continue a ` +
      "partial solution, set --solver-dialect or use the strategy best_of_k.",
  );
}
