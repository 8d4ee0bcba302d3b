import type { Verification, VerifyRequest } from "../../src/core/verify-schema.js";
import { clientWith } from "../shared/api.js";
import { announce, button, byId, type Child, fill, set } from "../shared/dom.js";
import { failure } from "../shared/failure.js";
import { expression } from "../shared/maths.js";
import { count, facts, reveal } from "../shared/parts.js";
import { requestForm } from "../shared/request-form.js";
import { stepList } from "../shared/steps.js";
import { verdictCard, wordingOf } from "../shared/verdict.js";
import { EXAMPLES } from "./examples.js";

export function setUpVerify(): void {
  const problem = byId<HTMLTextAreaElement>("verify-problem");
  const solution = byId<HTMLTextAreaElement>("verify-solution");
  const output = byId("verify-output");
  let latest: AbortController | undefined;

  async function verify(body: VerifyRequest): Promise<void> {
    latest?.abort();
    latest = new AbortController();
    const { signal } = latest;
    set(output, { "aria-busy": "true" });
    announce("Verifying.");
    let shown: Child;
    try {
      shown = report(await clientWith("api").verify(body, { signal }));
    } catch (error) {
      shown = failure(error);
    }
    if (signal.aborted) return;
    reveal(set(fill(output, shown), { "aria-busy": undefined }));
  }

  const form = requestForm("verify", () => ({ problem: problem.value, solution: solution.value }), verify);
  const choices = EXAMPLES.map((example) => {
    const choose = (): void => {
      problem.value = example.problem;
      solution.value = example.solution;
      form.requestSubmit();
    };
    return button(example.name, choose, "chip");
  });
  fill(byId("verify-examples"), choices);
}

function report(verification: Verification): Child {
  const { answer, answer_marked, score, steps, threshold, prm, usage } = verification;
  const { title, standing } = wordingOf(verification);
  announce(`${title}. ${standing}.`);
  const summary = facts({
    [answer && !answer_marked ? "Answer (unmarked)" : "Answer"]:
      answer === null ? "none" : expression(answer),
    Score: score.toFixed(2),
    Tokens: `${count(usage.prm_tokens)} new, ${count(usage.cached_tokens)} cached`,
    PRM: prm,
  });
  return [verdictCard(verification, summary), stepList(steps, threshold, verification.abstained)];
}
