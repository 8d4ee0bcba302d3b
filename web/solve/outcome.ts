import type { SolveResult, StopReason } from "../../src/core/solve-schema.js";
import { type Child, h } from "../shared/dom.js";
import { expression, richText } from "../shared/maths.js";
import { count, facts, plural } from "../shared/parts.js";
import { stepList } from "../shared/steps.js";
import { verdictCard } from "../shared/verdict.js";

const ENDINGS: Record<StopReason, string> = {
  completed: "Finished",
  settled: "Finished early, as the answer was settled",
  unsettled: "Finished early, as more samples were unlikely to settle it",
  samples_lost: "Most samples failed or were cut off",
  budget: "Ran out of tokens",
  deadline: "Ran out of time",
};

export const endingOf = ({ stop_reason }: SolveResult): string => ENDINGS[stop_reason];

/** The answer, its votes and its cost. */
export function outcome(result: SolveResult, seconds: number): HTMLElement {
  const { answer, confidence, votes, usage, lost } = result;
  const most = votes[0]?.count ?? 1;
  const tally = votes.map((vote) =>
    h(
      "li",
      { class: vote.answer === answer ? "busy" : "plain" },
      h("span", { class: "prose" }, expression(vote.answer)),
      h("span", { class: "meter", "--value": vote.count / most }),
      h("span", {}, plural(vote.count, "vote")),
    ),
  );
  const note =
    answer === null
      ? "No sample reached an answer. Try a larger k, or a stronger solver."
      : `Confidence ${confidence.toFixed(2)}`;
  return h(
    "div",
    { class: "card outcome" },
    h(
      "div",
      {},
      h("h2", {}, "Answer"),
      h("p", { class: "prose answer" }, answer === null ? "None" : expression(answer)),
      h("p", { class: "note" }, note),
    ),
    votes.length > 0 && h("div", {}, h("h2", {}, "Votes"), h("ul", { class: "votes" }, tally)),
    facts({
      Time: `${seconds.toFixed(1)} s`,
      "Solver calls": count(usage.solver_calls),
      "Solver tokens": `${count(usage.solver_prompt_tokens)} in, ${count(usage.solver_completion_tokens)} out`,
      "PRM tokens": `${count(usage.prm_tokens)} new, ${count(usage.cached_tokens)} cached`,
      "Samples lost":
        lost.failed + lost.cut + lost.refuted > 0 &&
        `${lost.failed} failed, ${lost.cut} cut off, ${lost.refuted} refuted`,
      Selection: result.select,
      Solver: result.solver,
    }),
  );
}

export function winningSolution(result: SolveResult): Child {
  const { solution, verdict, steps, threshold } = result;
  if (solution === null) return null;
  const work = verdict
    ? [verdictCard({ ...result, verdict }), stepList(steps, threshold, result.abstained)]
    : unscored(solution);
  return [h("h2", { class: "label" }, "The winning path"), work];
}

export function unscored(text: string): HTMLElement {
  const head = h("p", { class: "card-head" }, "Not scored");
  return h("div", { class: "card" }, head, h("div", { class: "prose padded" }, richText(text)));
}
