import type { SolveResult } from "../core/solve-schema.js";
import type { Check, ScoredStep, Verification } from "../core/verify-schema.js";
import { printable, type Style, styled } from "./terminal.js";

type Judged = Pick<Verification, "steps" | "threshold" | "abstained" | "first_error"> &
  Partial<Pick<SolveResult, "repairs">>;

const VERDICTS: Record<Verification["verdict"], [Style, string]> = {
  refuted: ["red", "Refuted"],
  suspect: ["yellow", "Suspect"],
  incomplete: ["yellow", "Incomplete"],
  no_error_found: ["green", "No error found"],
};
const ABSTAINED =
  "\nThe PRM abstains, as it was not measured on such a problem. Only the exact checks count.";
const INDENT = " ".repeat(13);

export function renderVerification(verification: Verification): string {
  const { verdict, answer, answer_correct, score } = verification;
  const graded = answer_correct === undefined ? "" : answer_correct ? " (right)" : " (wrong)";
  const summary = `${styled(...VERDICTS[verdict])}. Answer: ${printable(answer ?? "none")}${graded}. Score: ${score.toFixed(2)}.`;
  return `${renderSteps(verification)}\n\n${summary}${explainLack(verification)}${verification.abstained ? ABSTAINED : ""}`;
}

/** Why work that shows an answer can score far under its steps. */
function explainLack({ verdict, answer, off_topic }: Verification): string {
  if (off_topic) return "\nThe work takes up little of the problem, and may answer another question.";
  return verdict === "incomplete" && answer !== null
    ? "\nThe work only ends on a number of the problem's. If that is its answer, mark it with \\boxed{}."
    : "";
}

export function renderSolveResult(result: SolveResult): string {
  const { answer, solution, threshold, lost, usage } = result;
  const work = threshold === null ? printable(solution ?? "") : renderSteps({ ...result, threshold });
  const votes = result.votes.map((vote) => `${printable(vote.answer)} (${vote.count})`).join(", ");
  const outcome =
    answer === null
      ? `No sample reached an answer. ${remedyFor(result)}`
      : `Answer: ${styled("bold", printable(answer))}. Confidence: ${result.confidence.toFixed(2)}. Votes: ${votes}.`;
  const losses =
    lost.failed + lost.cut + lost.refuted > 0
      ? ` Samples lost: ${lost.failed} failed, ${lost.cut} cut off, ${lost.refuted} refuted.`
      : "";
  const cost = `${result.strategy}, ${result.stop_reason}: ${usage.solver_completion_tokens} solver tokens in ${usage.solver_calls} calls.${losses}`;
  return `${work}\n\n${outcome}${result.abstained ? ABSTAINED : ""}\n${styled("dim", cost)}`.replace(
    /^\n+/,
    "",
  );
}

function remedyFor({ stop_reason, lost }: SolveResult): string {
  if (stop_reason === "deadline") return "Raise --max-seconds.";
  if (stop_reason === "budget") return "Raise --max-tokens.";
  return lost.cut > 0 ? "Raise --max-sample-tokens." : "Try a larger --k, or a stronger solver.";
}

/** People count steps from 1, though the API counts from 0. */
function renderSteps(judged: Judged): string {
  return judged.steps
    .map((step, index) => {
      const refutations = step.checks.filter(({ status }) => status === "refuted");
      const [style, mark]: [Style, string] =
        refutations.length > 0
          ? ["red", "✗"]
          : step.score < judged.threshold && !judged.abstained
            ? ["yellow", "?"]
            : ["green", " "];
      const head = styled(style, `${mark} ${String(index + 1).padStart(3)}  ${step.score.toFixed(2)}`);
      const notes = refutations.map(explainRefutation);
      if (index === judged.first_error)
        notes[0] = `First error: ${notes[0] ?? explainDoubt(step, judged.threshold)}`;
      for (const { step, claim, expected } of judged.repairs ?? [])
        if (step === index)
          notes.push(`Repaired: the solver wrote ${claim}; the right value is ${expected}.`);
      const explained = notes.map((note) => `\n${INDENT}${styled(style, `└ ${indented(note)}`)}`);
      return `${head}  ${indented(step.text)}${explained.join("")}`;
    })
    .join("\n");
}

function explainRefutation({ claim, expected, counterexample, corrected }: Check): string {
  const witness = counterexample === undefined ? "" : ` (${counterexample})`;
  return `${claim} is false${witness}${expected === undefined ? "" : `; the right value is ${expected}`}.${corrected ? " A later step corrects it." : ""}`;
}

function explainDoubt({ score }: ScoredStep, threshold: number): string {
  return `the model doubts this step (${score.toFixed(2)} is under ${threshold}). No check refutes it.`;
}

function indented(text: string): string {
  return printable(text).replace(/\n(?!\n)/g, `\n${INDENT}`);
}
