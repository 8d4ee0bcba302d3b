import { z } from "zod";
import { dot, logit, sigmoid, sum } from "../core/numbers.js";
import { EVIDENCE_NAMES, type Evidence, TRAIT_BUCKETS } from "./features/names.js";
import type { Signals } from "./scorer.js";

/** What is held against a calculation for its traits. The weights are signed bytes, in base64, times `scale`. */
const Suspicion = z.object({
  bias: z.number(),
  scale: z.number(),
  weights: z
    .base64()
    .refine(
      (text) => Buffer.byteLength(text, "base64") === TRAIT_BUCKETS,
      `must hold ${TRAIT_BUCKETS} bytes`,
    ),
});
type Suspicion = z.infer<typeof Suspicion>;

/** The weights of a reader's signals. */
const SignalWeights = z.object({
  surprisal: z.number(),
  /** One float32 for each of the hidden states' numbers, in base64. */
  probe: z.base64().optional(),
});
type SignalWeights = z.infer<typeof SignalWeights>;

/**
 * A logistic model over the network's logit and a step's evidence. It stands outside the graph, so the checks
 * run beside the network and not before it, and cached attention state does not depend on them.
 */
export const EvidenceHead = z.object({
  bias: z.number(),
  network: z.number(),
  /** The manifest's `network`, whose logit that weight is for. */
  fitted_on: z.string().optional(),
  weights: z.partialRecord(z.enum(EVIDENCE_NAMES), z.number()),
  suspicion: Suspicion.optional(),
  signals: SignalWeights.optional(),
});
export type EvidenceHead = z.infer<typeof EvidenceHead>;

const unpacked = new WeakMap<Suspicion, number[]>();

/** A step's `model_score`. */
export function withEvidence(
  head: EvidenceHead | undefined,
  networkScore: number,
  evidence: Evidence,
  signals?: Signals,
): number {
  if (!head) return networkScore;
  const fromEvidence = sum(EVIDENCE_NAMES.map((name) => (head.weights[name] ?? 0) * (evidence[name] ?? 0)));
  const suspicion = head.suspicion ? suspicionOf(head.suspicion, evidence.calculations ?? []) : 0;
  const fromSignals = head.signals && signals ? weighed(head.signals, signals) : 0;
  return sigmoid(head.bias + head.network * logit(networkScore) + fromSignals + fromEvidence - suspicion);
}

const probes = new WeakMap<SignalWeights, Float32Array>();

function weighed(weights: SignalWeights, { surprisal, hidden }: Signals): number {
  return weights.surprisal * surprisal + dot(probeWeights(weights), hidden);
}

export function probeWeights(weights: SignalWeights): Float32Array {
  const probe =
    probes.get(weights) ??
    new Float32Array(new Uint8Array(Buffer.from(weights.probe ?? "", "base64")).buffer);
  probes.set(weights, probe);
  return probe;
}

/** Never negative, so that a wrong calculation cannot hide among plausible ones. */
function suspicionOf(suspicion: Suspicion, calculations: readonly (readonly number[])[]): number {
  const weights = traitWeights(suspicion);
  const logits = calculations.map(
    (traits) => suspicion.bias + sum(traits.map((trait) => weights[trait] ?? 0)),
  );
  return sum(logits.map((each) => Math.log1p(Math.exp(each))));
}

export function traitWeights(suspicion: Suspicion): number[] {
  const weights =
    unpacked.get(suspicion) ??
    Array.from(new Int8Array(Buffer.from(suspicion.weights, "base64")), (code) => code * suspicion.scale);
  unpacked.set(suspicion, weights);
  return weights;
}

export function packSuspicion(bias: number, weights: readonly number[]): Suspicion {
  const scale = Math.max(...weights.map(Math.abs)) / 127;
  const codes = Int8Array.from(weights, (weight) => Math.round(weight / (scale || 1)));
  return { bias, scale, weights: Buffer.from(codes.buffer).toString("base64") };
}

/** To the precision at which a manifest stores it. */
export function roundedWeight(weight = 0): number {
  return Number(weight.toFixed(4));
}
