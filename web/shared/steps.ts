import type { SolveStep } from "../../src/core/solve-schema.js";
import type { Check, ScoredStep } from "../../src/core/verify-schema.js";
import { type Child, h } from "./dom.js";
import { expression, richText } from "./maths.js";
import { plural, words } from "./parts.js";

export const isRefuted = ({ checks }: ScoredStep): boolean =>
  checks.some(({ status }) => status === "refuted");

/** People count steps from 1. A search gives its threshold only at the end. */
export function stepList(
  steps: readonly SolveStep[],
  threshold: number | null,
  abstained = false,
): HTMLElement {
  const against = threshold === null ? "Score" : `Score, against the threshold ${threshold.toFixed(2)}`;
  const scale = abstained ? "Score, which does not count here" : against;
  return h(
    "div",
    { class: "card steps" },
    h("p", { class: "card-head" }, h("span", {}, plural(steps.length, "step")), h("span", {}, scale)),
    h(
      "ol",
      {},
      steps.map((step, index) => stepItem(step, index + 1, abstained ? null : threshold)),
    ),
  );
}

function stepItem(step: SolveStep, number: number, threshold: number | null): HTMLElement {
  const doubted = threshold !== null && step.score < threshold;
  const tone = isRefuted(step) ? "bad" : doubted ? "doubt" : threshold === null ? "busy" : "good";
  const checks = step.checks.toSorted((a, b) => a.status.localeCompare(b.status));
  return h(
    "li",
    { class: `step ${tone}` },
    h("span", { class: "number" }, h("span", { class: "unseen" }, "Step "), String(number)),
    h("div", { class: "prose" }, richText(step.text)),
    h(
      "div",
      { class: "score" },
      h(
        "span",
        { class: "meter", "--value": step.score },
        threshold !== null && h("i", { "--at": threshold }),
      ),
      h("b", {}, h("span", { class: "unseen" }, "Score "), step.score.toFixed(2)),
    ),
    step.repaired && why("checked", "Repaired.", " A check's value stands in place of the solver's."),
    checks.map((check) => (check.status === "refuted" ? refutation(check) : confirmation(check))),
    tone === "doubt" &&
      why("guess", "Doubted.", " The model scores it under the threshold. No check refutes it."),
  );
}

function refutation({ kind, claim, expected, counterexample, corrected }: Check): HTMLElement {
  return why(
    "proof",
    `Refuted by the ${words(kind)} check.`,
    [" ", quote(claim), " is false"],
    counterexample !== undefined && [" (", quote(counterexample), ")"],
    expected !== undefined && ["; the right value is ", quote(expected)],
    corrected ? ". A later step corrects it." : ".",
  );
}

function confirmation({ claim }: Check): HTMLElement {
  return why("checked", "Checked", " ", quote(claim));
}

function quote(text: string): HTMLElement {
  return h("span", { class: "claim" }, expression(text));
}

function why(kind: string, lead: string, ...rest: Child[]): HTMLElement {
  return h("p", { class: `why ${kind}` }, h("strong", {}, lead), rest);
}
