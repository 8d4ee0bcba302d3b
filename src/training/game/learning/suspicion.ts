import { sigmoid, sum } from "../../../core/numbers.js";
import { type EvidenceHead, packSuspicion, roundedWeight, traitWeights } from "../../../prm/evidence-head.js";
import { TRAIT_BUCKETS } from "../../../prm/features/names.js";
import { Parameter } from "./optimistic-adam.js";
import type { Judgement, Step } from "./trainable-head.js";

/** A head that has not played yet holds almost nothing against a calculation. */
const NO_SUSPICION = -3;
/** Suspicion only lowers a score. In play it starts from higher up, so that a calculation can also earn trust. */
const HEADROOM = 2;
/** In logits, how much less of real errors these edits account for than of the game's. */
const RARITY = 1.5;

/** What a head with no reader learns from the game: −Σ softplus(bias + Σ traits), over a step's calculations. */
export class Suspicion implements Judgement {
  /** The evidence starts out trained, and so moves more slowly than the traits. */
  readonly evidenceRate = 0.2;
  readonly #bias: Parameter;
  readonly #traits: Parameter;

  constructor({ suspicion }: EvidenceHead) {
    this.#bias = new Parameter([suspicion?.bias ?? NO_SUSPICION]);
    this.#traits = new Parameter(suspicion ? traitWeights(suspicion) : new Float64Array(TRAIT_BUCKETS));
  }

  get parameters(): Parameter[] {
    return [this.#bias, this.#traits];
  }

  logit({ evidence, generated }: Step): number {
    const suspicion = (evidence.calculations ?? []).map((traits) =>
      Math.log1p(Math.exp(this.#against(traits, generated))),
    );
    return (generated ? HEADROOM : 0) - sum(suspicion);
  }

  backward({ evidence, generated }: Step, slope: number): void {
    for (const traits of evidence.calculations ?? []) {
      const ofAgainst = -slope * sigmoid(this.#against(traits, generated));
      this.#bias.gather(0, ofAgainst);
      for (const trait of traits) this.#traits.gather(trait, ofAgainst);
    }
  }

  stored(): Partial<EvidenceHead> {
    return { suspicion: packSuspicion(roundedWeight(this.#bias.at(0)), [...this.#traits.values]) };
  }

  #against(traits: readonly number[], generated = false): number {
    const bias = this.#bias.at(0) + (generated ? HEADROOM + RARITY : 0);
    return traits.reduce((total, trait) => total + this.#traits.at(trait), bias);
  }
}
