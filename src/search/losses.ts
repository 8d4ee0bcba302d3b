import { countsOf } from "../core/numbers.js";
import type { SolveResult } from "../core/solve-schema.js";
import { excerpt } from "../core/validate.js";
import type { Node } from "./node.js";

export function lossesOf(
  nodes: readonly Node[],
  finalists: readonly Node[],
  failed: number,
): SolveResult["lost"] {
  const unended = nodes.filter((node) => node.path.state === "cut" && !finalists.includes(node));
  const cut = unended.filter(({ path }) => !path.extras?.weak);
  const reasons = countsOf(cut.flatMap(({ path }) => path.extras?.finishReason ?? []));
  return {
    failed,
    cut: cut.length,
    refuted: nodes.filter((node) => node.refuted && !node.children.some(Boolean)).length,
    ...(unended.length > cut.length && { weak: unended.length - cut.length }),
    ...(reasons.size > 0 && { finish_reasons: Object.fromEntries(reasons) }),
  };
}

/** Why a search has no answer, and what to change. */
export function explanationOf(
  { stop_reason, lost, candidates }: SolveResult,
  nodes: readonly Node[],
): string {
  const fault = candidates.find((candidate) => candidate.fault)?.fault;
  const [reason] = Object.keys(lost.finish_reasons ?? {});
  if (fault) return `No sample kept to what was asked for. In the first, ${fault}.`;
  if (stop_reason === "deadline")
    return "Time ran out before a sample gave an answer. Raise `budget.max_seconds`, or the server's --limit-seconds.";
  if (stop_reason === "budget")
    return "The tokens ran out before a sample gave an answer. Raise `budget.max_tokens`, or the server's --limit-tokens.";
  if (reason) return `The solver's server ended samples early, with finish_reason "${excerpt(reason)}".`;
  if (nodes.some(({ path }) => path.extras?.looped))
    return "The samples repeated themselves until they were cut off. Raise `temperature`, or set `max_sample_tokens` to let them run.";
  if (lost.cut > candidates.length)
    return "The samples were cut off before they gave an answer, and thinking counts towards their limit. Raise `max_sample_tokens`, or the solver's context.";
  return "No sample states an answer. Ask for one in \\boxed{}, or give an `answer_pattern` that matches it.";
}
