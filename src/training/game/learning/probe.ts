import { type EvidenceHead, probeWeights, roundedWeight } from "../../../prm/evidence-head.js";
import { Parameter } from "./optimistic-adam.js";
import type { Judgement, Step } from "./trainable-head.js";

/** Adam moves every weight about as far, so the rate is shared among them. */
const RATE = 15;

/**
 * What a reader's head learns from the game: a change to its probe, Σ weight × (state − centre) / spread. A few hidden
 * states are hundreds of times as large as the rest, and unscaled they would take all the learning.
 */
export class Probe implements Judgement {
  /** A probe can learn all that the evidence could, and the few rows that a run reads would only unsettle that. */
  readonly evidenceRate = 0;
  readonly #start: EvidenceHead;
  readonly #weights: Parameter;
  readonly #centre: Float64Array;
  readonly #scale: Float64Array;

  /** `sample` gives the hidden states' centre and spread. */
  constructor(start: EvidenceHead, sample: readonly Float32Array[]) {
    const width = sample[0]?.length ?? 0;
    const meanOf = (value: (state: number, at: number) => number): Float64Array => {
      const means = new Float64Array(width);
      for (const hidden of sample)
        for (let at = 0; at < width; at++)
          (means[at] as number) += value(hidden[at] as number, at) / sample.length;
      return means;
    };
    this.#start = start;
    this.#weights = new Parameter(new Float64Array(width), RATE / width);
    this.#centre = meanOf((state) => state);
    // A state that never varied in the sample is left out.
    this.#scale = meanOf((state, at) => (state - (this.#centre[at] as number)) ** 2).map((variance) =>
      variance > 1e-12 ? variance ** -0.5 : 0,
    );
  }

  get parameters(): Parameter[] {
    return [this.#weights];
  }

  logit({ hidden }: Step): number {
    const [{ values }, centre, scale] = [this.#weights, this.#centre, this.#scale];
    let total = 0;
    for (let at = 0; hidden && at < centre.length; at++)
      total +=
        (values[at] as number) * ((hidden[at] as number) - (centre[at] as number)) * (scale[at] as number);
    return total;
  }

  backward({ hidden }: Step, slope: number): void {
    const [{ gradient }, centre, scale] = [this.#weights, this.#centre, this.#scale];
    for (let at = 0; hidden && at < centre.length; at++)
      (gradient[at] as number) +=
        slope * ((hidden[at] as number) - (centre[at] as number)) * (scale[at] as number);
  }

  stored(): Partial<EvidenceHead> {
    const { bias, signals = { surprisal: 0 } } = this.#start;
    const before = probeWeights(signals);
    const probe = Float32Array.from(
      this.#scale,
      (scale, at) => (before[at] ?? 0) + scale * this.#weights.at(at),
    );
    return {
      bias: roundedWeight(bias + this.logit({ evidence: {}, hidden: new Float32Array(probe.length) })),
      signals: { ...signals, probe: Buffer.from(probe.buffer).toString("base64") },
    };
  }
}
