import { sum } from "../core/numbers.js";
import type { SolveCandidate, SolveRequest, SolveResult, Vote } from "../core/solve-schema.js";
import { reasoningOf } from "../solver/openai/message.js";
import { confidenceOf, type Signs, signsOf } from "./confidence.js";
import { independenceOf } from "./independence.js";
import { type Node, repairsOf, scoredStepsOf } from "./node.js";
import type { Group, Selection } from "./select.js";

type Findings = Omit<
  SolveResult,
  "strategy" | "select" | "solver" | "prm" | "lost" | "stop_reason" | "usage"
>;

/** What a reply says of the winner and its rivals. */
export function findingsOf(
  finalists: readonly Node[],
  selection: Selection | null,
  request: SolveRequest,
): Findings & { signs: Signs | null } {
  const winner = selection && finalists[selection.index];
  const { verification, firstRefuted = null } = winner ?? {};
  const reasoning = reasoningOf(winner?.path.extras?.message);
  // It is not known how solutions that were sent came about.
  const mayShare = request.candidates || finalists.some(({ depth }) => depth > 1);
  const shares = mayShare ? independenceOf(finalists.map(({ path }) => path.text)) : finalists.map(() => 1);
  const signs = selection && signsOf({ selection, shares, threshold: verification?.threshold });
  return {
    signs,
    answer: winner?.answer ?? null,
    ...(reasoning && { reasoning }),
    solution: winner?.path.text ?? null,
    steps: winner ? scoredStepsOf(winner) : [],
    repairs: winner ? repairsOf(winner) : [],
    score: verification?.score ?? null,
    verdict: verification?.verdict ?? (firstRefuted !== null ? "refuted" : null),
    threshold: verification?.threshold ?? null,
    abstained: verification?.abstained ?? false,
    first_error: verification ? verification.first_error : firstRefuted,
    first_refuted: firstRefuted,
    confidence: confidenceOf(signs, request.confidence_model),
    candidates: finalists.map(toCandidate),
    selected: selection?.index ?? null,
    votes: selection?.groups.map((group) => toVote(group, shares)) ?? [],
  };
}

function toCandidate(node: Node): SolveCandidate {
  const { path, answer, answer_marked, verification, id, value } = node;
  return {
    solution: path.text,
    answer,
    answer_marked,
    score: verification?.score ?? null,
    repairs: repairsOf(node),
    ...(value?.fault && { fault: value.fault }),
    node: id,
  };
}

function toVote({ answer, entries }: Group, shares: readonly number[]): Vote {
  const independent = sum(entries.map(({ index }) => shares[index] ?? 1));
  return { answer, count: entries.length, ...(independent < entries.length && { independent }) };
}
