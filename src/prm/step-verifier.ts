import { firstRefuted } from "../checks/corrections.js";
import { hasCode, StepwiseError } from "../core/errors.js";
import { sum } from "../core/numbers.js";
import { turnToRead } from "../core/turns.js";
import type { Checkable, Verifiable, Verifier } from "../core/verifier.js";
import type { Check, ScoredStep, Verification } from "../core/verify-schema.js";
import { extractAnswer, readReference } from "../math/answers/extract.js";
import { isReference } from "../math/answers/options.js";
import { patternReader } from "../math/answers/pattern.js";
import { aggregate } from "./aggregate.js";
import { withEvidence } from "./evidence-head.js";
import { mentionsIn } from "./features/mentions.js";
import type { Inspection, InspectRequest } from "./inspect.js";
import { Inspector } from "./inspector.js";
import { normalise } from "./normalise.js";
import { byStep, idleOpening, type Prepared, prepare } from "./prepare.js";
import { DEFAULT_TRUST, type Recipe } from "./recipe.js";
import { isWithin } from "./scope.js";
import type { ScoreRequest, StepScores } from "./scorer.js";
import { stepsOf } from "./steps-of.js";

/** Above zero, so that a product still ranks two refuted solutions by their other steps. */
export const REFUTED_CAP = 0.01;
/** A solution could otherwise earn a perfect score by saying one safe thing and stopping, or by solving an easier problem. */
const NO_ANSWER_FACTOR = 0.1;
/** In characters, for a PRM with no network to set a context. It bounds the time that the evidence takes. */
const HEAD_CONTEXT = 100_000;

const WORKING = /[=<>≤≥]|\\[lg]eq?\b|\b(?:so|thus|therefore|hence|because|since)\b/i;

/** One inspector serves every verifier, as checks take a small part of the time that scoring does. */
const inspector = new Inspector();

/** Joins a PRM to the exact checks. A refutation caps a step's score; a pass never lifts it. */
export class StepVerifier implements Verifier {
  readonly id: string;
  readonly recipe: Recipe;

  constructor(recipe: Recipe) {
    this.id = recipe.id;
    this.recipe = recipe;
  }

  async verify(request: Verifiable, signal: AbortSignal): Promise<Verification> {
    const { problem, context, isFollowUp = false, raw, partial, reference } = request;
    const { threshold, scope = "any", trust = DEFAULT_TRUST } = this.recipe;
    await turnToRead([problem, request.solution ?? "", ...(request.steps ?? [])]);
    signal.throwIfAborted();
    const sent = stepsOf(request);
    const texts = sent.map(({ text }) => text);
    const param = request.steps ? "steps" : "solution";
    if (!this.recipe.scorer) this.#requireShort([problem, ...texts], param);
    const text = prepare({ problem, context, steps: texts }, this.recipe, raw);

    const opening = idleOpening(text);
    const [judged, opened] = await Promise.all([
      this.#judge({ ...text, checkTopic: !partial && !raw }, param, signal),
      opening && this.#judge(opening, param, signal),
    ]);
    const { checks, offTopic } = judged;
    const modelScores = byStep(text, judged.scores, opened?.scores[0]);
    const steps = sent.map(({ text, ...span }, index): ScoredStep => {
      const [model_score, found] = [modelScores[index] as number, raw ? [] : (checks[index] ?? [])];
      const score = refutes(found) ? Math.min(model_score, REFUTED_CAP) : model_score;
      return { text, score, model_score, checks: found, ...span };
    });

    const answer = request.answer_pattern
      ? patternReader(request.answer_pattern)(request.solution ?? text.steps.join("\n"))
      : extractAnswer(raw ? text.steps.map(normalise) : text.steps);
    const incomplete = offTopic || (!partial && (answer === null || onlyEchoes(answer, text)));
    const abstained = !raw && (isFollowUp || !isWithin(scope, text.problem));
    const first_refuted = firstRefuted(steps.map((step) => step.checks));
    const first_error = abstained ? first_refuted : indexOrNull(steps, ({ score }) => score < threshold);
    // Counted, the steps that add nothing would let padding raise a mean.
    const counted = steps.filter(
      (step, index) => index === 0 || text.places.includes(index) || refutes(step.checks),
    );
    const overall = aggregate(
      request.aggregate ?? this.recipe.aggregate,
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
        answer_correct:
          answer !== null && isReference(answer.text, readReference(String(reference)), problem),
      }),
      steps,
      usage: {
        prm_tokens: judged.usage.prm_tokens + (opened?.usage.prm_tokens ?? 0),
        cached_tokens: judged.usage.cached_tokens + (opened?.usage.cached_tokens ?? 0),
      },
    };
  }

  async check(request: Checkable, signal: AbortSignal): Promise<Check[][]> {
    await turnToRead([...(request.context ?? []), request.problem, ...request.steps]);
    return (await inspector.inspect({ ...prepare(request, {}), shown: [], places: [] }, signal)).checks;
  }

  /** The scorer's own view of each shown text. With no scorer, that is even odds. */
  async score({ problem, steps, shown }: Prepared, signal: AbortSignal): Promise<StepScores> {
    const { scorer, plain, head } = this.recipe;
    if (!scorer) return { scores: shown.map(() => 0.5), usage: { prm_tokens: 0, cached_tokens: 0 } };
    const result = await scorer.score(
      { problem, steps: shown, ...(plain && { asSent: steps }), ...(head?.signals && { withSignals: true }) },
      signal,
    );
    if (result.scores.length === shown.length) return result;
    const message = `${this.id} gave ${result.scores.length} scores for ${shown.length} steps. Check its set-up.`;
    throw new StepwiseError("prm_unavailable", message);
  }

  /** Resolves if it can score now. */
  async ready(): Promise<{ prm: string; device: string }> {
    return { prm: this.id, device: (await this.recipe.scorer?.ready?.()) ?? "cpu" };
  }

  async close(): Promise<void> {
    await this.recipe.scorer?.close?.();
  }

  /** The model's score for each shown text, beside what the checks found. */
  async #judge(
    text: InspectRequest,
    param: string,
    signal: AbortSignal,
  ): Promise<Inspection & Omit<StepScores, "signals">> {
    // A text that the PRM refuses must not go on to take the inspector's time.
    const settled = new AbortController();
    const [{ scores, signals, usage }, inspection] = await Promise.all([
      this.score(text, signal).catch((error) => {
        if (!hasCode(error, "context_exceeded")) throw error;
        throw new StepwiseError(error.code, error.message, { param });
      }),
      inspector.inspect(text, settled.signal),
    ]).finally(() => settled.abort());
    const weighed = (score: number, at: number): number =>
      withEvidence(this.recipe.head, score, inspection.evidence[at] ?? {}, signals?.[at]);
    return { ...inspection, scores: scores.map(weighed), usage };
  }

  #requireShort(texts: readonly string[], param: string): void {
    const length = sum(texts.map((text) => text.length));
    if (length <= HEAD_CONTEXT) return;
    const message = `The problem and its steps take ${length} characters, and ${this.id} reads at most ${HEAD_CONTEXT}. Send fewer steps.`;
    throw new StepwiseError("context_exceeded", message, { param });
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
