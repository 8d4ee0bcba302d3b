import { stands } from "../checks/corrections.js";
import { hasCode, StepwiseError } from "../core/errors.js";
import { turnToRead } from "../core/turns.js";
import type { Checkable, Verifiable, Verifier } from "../core/verifier.js";
import type { Check, ScoredStep, Verification } from "../core/verify-schema.js";
import { sameAnswer } from "../math/answers/compare.js";
import { extractAnswer, readReference } from "../math/answers/extract.js";
import { aggregate } from "./aggregate.js";
import { withEvidence } from "./evidence-head.js";
import { mentionsIn } from "./features/mentions.js";
import { Inspector } from "./inspector.js";
import { normalise } from "./normalise.js";
import { plainSteps } from "./plain.js";
import { isMaths } from "./scope.js";
import type { ScoreRequest, Scorer, StepScores } from "./scorer.js";
import { stepsOf } from "./steps-of.js";

/** Above zero, so that a product still ranks two refuted solutions by their other steps. */
export const REFUTED_CAP = 0.01;
/** A solution could otherwise earn a perfect score by saying one safe thing and stopping, or by solving an easier problem. */
const NO_ANSWER_FACTOR = 0.1;

/** Scores then break ties and close votes, and cannot overrule five samples with three. */
export const DEFAULT_TRUST = 0.375;

const WORKING = /[=<>≤≥]|\\[lg]eq?\b|\b(?:so|thus|therefore|hence|because|since)\b/i;

/** One inspector serves every verifier, as checks take a small part of the time that scoring does. */
const inspector = new Inspector();

/** Joins a learned scorer to the exact checks. A refutation caps a step's score; a pass never lifts it. */
export class StepVerifier implements Verifier {
  readonly #scorer: Scorer;

  constructor(scorer: Scorer) {
    this.#scorer = scorer;
  }

  get id(): string {
    return this.#scorer.id;
  }

  async verify(request: Verifiable, signal: AbortSignal): Promise<Verification> {
    const { raw, partial, reference, context = [] } = request;
    const { threshold, evidenceHead, trust = DEFAULT_TRUST } = this.#scorer;
    await turnToRead([request.problem, request.solution ?? "", ...(request.steps ?? [])]);
    signal.throwIfAborted();
    const sent = stepsOf(request);
    const texts = sent.map(({ text }) => text);
    const clean = { problem: normalise(request.problem), steps: texts.map(normalise) };

    const read = raw ? { problem: request.problem, steps: texts } : clean;
    const shown = this.#scorer.plain && !raw ? plainSteps(read.problem, read.steps) : undefined;
    const scored = shown
      ? { ...read, steps: shown.filter((text) => text !== null), asSent: read.steps }
      : read;
    // A text that the PRM refuses must not go on to take the inspector's time.
    const settled = new AbortController();
    const [{ scores, usage }, { checks, evidence, offTopic }] = await Promise.all([
      this.#score(scored, request.steps ? "steps" : "solution", signal),
      inspector.inspect(
        { ...read, context: context.map(normalise), shown, checkTopic: !partial && !raw },
        settled.signal,
      ),
    ]).finally(() => settled.abort());

    let at = -1;
    const steps = sent.map(({ text, ...span }, index): ScoredStep => {
      // A step that adds nothing stands or falls with the one before it.
      if (shown?.[index] !== null) at++;
      const model_score = withEvidence(evidenceHead, scores[at] as number, evidence[at] ?? {});
      const found = raw ? [] : (checks[index] ?? []);
      const score = refutes(found) ? Math.min(model_score, REFUTED_CAP) : model_score;
      return { text, score, model_score, checks: found, ...span };
    });

    const answer = extractAnswer(clean.steps);
    const incomplete = offTopic || (!partial && (answer === null || onlyEchoes(answer, clean)));
    const abstained = !raw && evidenceHead !== undefined && !isMaths(clean.problem);
    const first_refuted = indexOrNull(steps, ({ checks }) => checks.some(stands));
    const first_error = abstained ? first_refuted : indexOrNull(steps, ({ score }) => score < threshold);
    // Counted, such steps would let padding raise a mean.
    const counted = steps.filter((step, index) => shown?.[index] !== null || refutes(step.checks));
    const overall = aggregate(
      request.aggregate ?? this.#scorer.aggregate,
      counted.map(({ score }) => score),
    );
    return {
      prm: this.id,
      verdict: verdictOf(first_refuted !== null, first_error !== null, incomplete),
      score: incomplete && !raw ? overall * NO_ANSWER_FACTOR : overall,
      threshold,
      abstained,
      trust: abstained ? 0 : trust,
      first_error,
      first_refuted,
      answer: answer?.text ?? null,
      answer_marked: answer?.marked ?? false,
      off_topic: offTopic,
      ...(reference !== undefined && {
        answer_correct: answer !== null && sameAnswer(answer.text, readReference(String(reference))),
      }),
      steps,
      usage,
    };
  }

  async check({ problem, steps, context = [] }: Checkable, signal: AbortSignal): Promise<Check[][]> {
    await turnToRead([...context, problem, ...steps]);
    const request = {
      problem: normalise(problem),
      steps: steps.map(normalise),
      context: context.map(normalise),
      shown: [],
    };
    return (await inspector.inspect(request, signal)).checks;
  }

  /** `field` is the one to blame for a text that is too long. */
  async #score(request: ScoreRequest, field: string, signal: AbortSignal): Promise<StepScores> {
    const result = await this.#scorer.score(request, signal).catch((error) => {
      throw hasCode(error, "context_exceeded")
        ? new StepwiseError(error.code, error.message, { param: field })
        : error;
    });
    if (result.scores.length === request.steps.length) return result;
    const message = `${this.id} gave ${result.scores.length} scores for ${request.steps.length} steps. Check its set-up.`;
    throw new StepwiseError("prm_unavailable", message);
  }
}

/** Whether the "answer" is only a number of the problem's, on which work that worked nothing out happens to end. */
function onlyEchoes(answer: { text: string; marked: boolean }, { problem, steps }: ScoreRequest): boolean {
  if (answer.marked || steps.some((step) => WORKING.test(step))) return false;
  const [number, ...others] = mentionsIn(answer.text);
  return others.length === 0 && mentionsIn(problem).some(({ value }) => value === number?.value);
}

function refutes(checks: readonly Check[]): boolean {
  return checks.some(({ status }) => status === "refuted");
}

function indexOrNull(steps: readonly ScoredStep[], test: (step: ScoredStep) => boolean): number | null {
  const index = steps.findIndex(test);
  return index < 0 ? null : index;
}

function verdictOf(refuted: boolean, suspect: boolean, incomplete: boolean): Verification["verdict"] {
  if (refuted) return "refuted";
  if (suspect) return "suspect";
  return incomplete ? "incomplete" : "no_error_found";
}
