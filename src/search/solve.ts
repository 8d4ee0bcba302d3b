import { StepwiseError } from "../core/errors.js";
import type { SelectionRule, SolveNode, SolveRequest, SolveResult } from "../core/solve-schema.js";
import type { Path, Solver, SolverUsage } from "../core/solver.js";
import type { InContext, Verifier } from "../core/verifier.js";
import type { Signs } from "./confidence.js";
import { scoreContenders } from "./contenders.js";
import { atMost, Deadline } from "./deadline.js";
import { explanationOf, lossesOf } from "./losses.js";
import { ballotOf, descendants, isOpen, type Node } from "./node.js";
import { PathScorer } from "./path-scorer.js";
import { withLastResort } from "./repair/last-resort.js";
import { Reviser } from "./repair/reviser.js";
import { findingsOf } from "./result.js";
import { Sampler } from "./sampler.js";
import { select, tallier } from "./select.js";
import { type Strategy, strategies } from "./strategy.js";
import { type OnArrival, Tree } from "./tree.js";
import type { ValueReader } from "./values/reader.js";

/** How long cancelled solver calls get to report what they spent. */
const USAGE_GRACE_MS = 50;

interface Parts {
  readonly solver: Solver;
  readonly verifier: Verifier;
  /** Has JSON and tool calls vote by their values. The strategy must be one that draws whole samples. */
  readonly values?: ValueReader;
}

export interface Searched {
  readonly result: SolveResult;
  /** The winner's, or else the one that got furthest. */
  readonly path: Path | undefined;
  readonly usage: SolverUsage;
  readonly signs: Signs | null;
}

/** Searches for a solution, or chooses among `request.candidates`. `onNode` hears of parents before children. */
export async function solve(...args: Parameters<typeof searchFor>): Promise<SolveResult> {
  return (await searchFor(...args)).result;
}

/** As `solve`, with all that the solver said. */
export async function searchFor(
  request: SolveRequest & InContext,
  { solver, verifier, values }: Parts,
  signal: AbortSignal,
  onNode?: (node: SolveNode) => void,
): Promise<Searched> {
  const strategy = request.candidates ? adopting(request.candidates) : (await strategies)[request.strategy];
  const rule = request.select ?? (request.strategy === "majority" ? "majority" : "weighted");
  const onArrival = neededOnArrival(request, rule, onNode !== undefined);
  const sampler = new Sampler(solver, request);
  const scorer = new PathScorer(verifier, request);
  const deadline = new Deadline(signal, request.budget?.max_seconds);
  try {
    // A plain vote is the baseline that all else is measured against, so its samples stay as they are.
    const revises = request.strategy !== "majority" && !values && (request.repair || request.cancel_refuted);
    const reviser = revises ? new Reviser(request, scorer, deadline.signal) : undefined;
    const tree = new Tree({
      request,
      sampler,
      scorer,
      reviser,
      values,
      onArrival,
      signal: deadline.signal,
      onNode,
    });
    const outcome = await deadline.within(withLastResort(strategy)(tree, request));
    tree.flush();

    const isAnswered = descendants(tree.root).some(({ answer }) => answer !== null);
    if (!isAnswered && reviser?.setAside) tree.standIn(reviser.setAside);
    const nodes = descendants(tree.root);
    if (outcome !== null && nodes.every(isOpen)) throwIfBarren(nodes, sampler, solver);
    const finalists = finalistsOf(nodes);
    const tally = tallier(request.certainty_weight);
    if (onArrival === "check") await deadline.within(scoreContenders(tree, finalists, tally));
    const selection = select(finalists.map(ballotOf), rule, tally);
    const winner = selection && finalists[selection.index];
    if (winner && !winner.isRead) await deadline.within(tree.score(winner));
    const lost = lossesOf(nodes, finalists, sampler.failures.length);
    const ending = outcome && lost.failed + lost.cut > finalists.length ? "samples_lost" : outcome;
    const stopReason = deadline.passed || !ending ? "deadline" : sampler.budget.reached ? "budget" : ending;
    await atMost(USAGE_GRACE_MS, sampler.idle());

    const { usage } = sampler;
    const thought = Object(usage.details?.completion_tokens_details).reasoning_tokens;
    const { signs, ...findings } = findingsOf(finalists, selection, request);
    const result: SolveResult = {
      ...findings,
      strategy: request.strategy,
      select: rule,
      solver: request.candidates ? null : solver.name,
      prm: winner?.verification?.prm ?? verifier.id,
      lost,
      stop_reason: stopReason,
      usage: {
        solver_calls: usage.calls,
        solver_prompt_tokens: usage.promptTokens,
        solver_completion_tokens: usage.completionTokens,
        ...(thought > 0 && { solver_reasoning_tokens: thought }),
        ...scorer.usage,
      },
    };
    if (result.answer === null) result.explanation = explanationOf(result, nodes);
    const [furthest] = nodes.map(({ path }) => path).sort((a, b) => b.text.length - a.text.length);
    return { result, path: winner?.path ?? furthest, usage, signs };
  } finally {
    deadline.close();
  }
}

/** A plain vote needs no scores, and `auto` finds out at its end which it needs: too late for one who watches its nodes. */
function neededOnArrival(request: SolveRequest, rule: SelectionRule, isWatched: boolean): OnArrival {
  const { strategy, settle_on, score_all = isWatched, candidates } = request;
  if (strategy === "majority" && rule === "majority") return "nothing";
  const wantsAll = score_all || settle_on === "weights" || candidates;
  return strategy === "auto" && rule === "weighted" && !wantsAll ? "check" : "score";
}

function adopting(candidates: readonly string[]): Strategy {
  return async (tree) => {
    await Promise.all(candidates.map((text) => tree.adopt(text)));
    return "completed";
  };
}

/** A solution that boxed its answer and then ran on to a token limit stands in where no finished one has an answer. */
function finalistsOf(nodes: readonly Node[]): Node[] {
  const finished = nodes.filter(({ path }) => path.state === "finished");
  if (finished.some(({ answer }) => answer !== null)) return finished;
  return nodes.filter(({ path, answer }) => path.state === "finished" || answer !== null);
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
