import { sum } from "../../../core/numbers.js";
import { type EvidenceHead, roundedWeight } from "../../../prm/evidence-head.js";
import { EVIDENCE_NAMES, type Evidence } from "../../../prm/features/names.js";
import { Parameter } from "./optimistic-adam.js";

export interface Step {
  readonly evidence: Evidence;
  /** A reader's. */
  readonly hidden?: Float32Array;
  /** In an update, whether its error was made and not found. */
  readonly generated?: boolean;
}

/** The part of a head that generated errors teach. */
export interface Judgement {
  readonly parameters: Parameter[];
  /** How fast the evidence's weights learn beside it. */
  readonly evidenceRate: number;
  logit(step: Step): number;
  /** Gathers the gradient of a loss that has this slope at the step's logit. */
  backward(step: Step, slope: number): void;
  /** What changes in the manifest's head. */
  stored(): Partial<EvidenceHead>;
}

/**
 * The part of `withEvidence` that the game trains: Σ weight × evidence, and a judgement. The rest of a step's logit is
 * the network's. The head's own bias is set after play, on sound solutions.
 */
export class TrainableHead {
  readonly #start: EvidenceHead;
  readonly #evidence: Parameter;
  readonly #judgement: Judgement;

  constructor(start: EvidenceHead, judgement: Judgement) {
    this.#start = start;
    this.#evidence = new Parameter(
      EVIDENCE_NAMES.map((name) => start.weights[name] ?? 0),
      judgement.evidenceRate,
    );
    this.#judgement = judgement;
  }

  get parameters(): Parameter[] {
    return [this.#evidence, ...this.#judgement.parameters];
  }

  logit(step: Step): number {
    const weighed = EVIDENCE_NAMES.map((name, at) => this.#evidence.at(at) * (step.evidence[name] ?? 0));
    return sum(weighed) + this.#judgement.logit(step);
  }

  backward(step: Step, slope: number): void {
    // The evidence weighs every kind of step. Fitted to generated ones, it misjudges real ones.
    if (!step.generated)
      for (const [at, name] of EVIDENCE_NAMES.entries())
        this.#evidence.gather(at, slope * (step.evidence[name] ?? 0));
    this.#judgement.backward(step, slope);
  }

  /** As a manifest holds it. All that the game does not train is as it was. */
  stored(): EvidenceHead {
    const weights = EVIDENCE_NAMES.map((name, at) => [name, roundedWeight(this.#evidence.at(at))]);
    return { ...this.#start, weights: Object.fromEntries(weights), ...this.#judgement.stored() };
  }
}
