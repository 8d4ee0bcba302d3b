import pLimit from "p-limit";
import { nullIfUnscorable } from "../../core/errors.js";
import { logit } from "../../core/numbers.js";
import type { Verifier } from "../../core/verifier.js";
import { aggregate } from "../../prm/aggregate.js";
import { prepare } from "../../prm/prepare.js";
import type { ScoreRequest } from "../../prm/scorer.js";
import type { StepVerifier } from "../../prm/step-verifier.js";

const AT_ONCE = 8;

export interface Scored {
  readonly solution: ScoreRequest;
  /** The verifier's. */
  readonly score: number;
  /** The network's alone, with no evidence, cap or penalty. */
  readonly network: number;
  readonly refuted: boolean;
  /** The part of each step's logit that does not come from the network. */
  readonly offsets: readonly number[];
}

/** Scores solutions through the verifier, and through its network alone. */
export class Scores {
  readonly networkWeight: number;
  readonly #verifier: Verifier;
  readonly #network: StepVerifier;
  readonly #raw: boolean;
  readonly #signal: AbortSignal;

  constructor(verifier: Verifier, network: StepVerifier, raw: boolean, signal: AbortSignal) {
    this.networkWeight = network.recipe.head?.network ?? 1;
    this.#verifier = verifier;
    this.#network = network;
    this.#raw = raw;
    this.#signal = signal;
  }

  /** The text as the network is given it. */
  read(solution: ScoreRequest): ScoreRequest {
    const { problem, shown } = prepare(solution, this.#network.recipe, this.#raw);
    return { problem, steps: shown };
  }

  /** Null for a text that is too long to read. */
  of(solutions: readonly ScoreRequest[]): Promise<(Scored | null)[]> {
    return pLimit(AT_ONCE).map(solutions, (solution) => this.#score(solution).catch(nullIfUnscorable));
  }

  async #score(solution: ScoreRequest): Promise<Scored> {
    const request = { problem: solution.problem, steps: [...solution.steps], raw: this.#raw };
    const { score, steps, first_refuted } = await this.#verifier.verify(request, this.#signal);
    const text = prepare(solution, this.#network.recipe, this.#raw);
    const { scores } = await this.#network.score(text, this.#signal);
    const scored = text.places.map((at) => steps[at]);
    return {
      solution,
      score,
      network: aggregate(this.#network.recipe.aggregate, scores),
      refuted: first_refuted !== null,
      offsets: scores.map(
        (own, at) => logit(scored[at]?.model_score ?? own) - this.networkWeight * logit(own),
      ),
    };
  }
}
