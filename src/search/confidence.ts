import { logit, sigmoid, sum } from "../core/numbers.js";
import type { ConfidenceModel } from "../core/solve-schema.js";
import type { Group, Selection } from "./select.js";

/** Whether the winning answer is right, from the features below. `npm run bench -- choice --split tune` gives these. */
const MODEL: ConfidenceModel = { bias: -1.45, backing: 2.3, dissent: -1.4, margin: 0.35, unjudged: 0.46 };

/** In logits. Past these a PRM is no more to be believed. */
const [LOWEST_MARGIN, HIGHEST_MARGIN] = [-6, 2];
/** Samples that share a slip agree, so their number says little. */
const MOST_IF_REFUTED = 0.5;
/** An answer with twice the votes of another is at most 2 to this power times as likely. */
const LEAD_POWER = 2;

export interface Outcome {
  readonly selection: Selection;
  /** How much of an independent sample each ballot is. */
  readonly shares: readonly number[];
  /** The PRM's, where it scored the winner. */
  readonly threshold: number | undefined;
}

/** What confidence is judged by, and the most that it can be. */
export interface Signs {
  readonly features: Omit<ConfidenceModel, "bias">;
  readonly most: number;
}

/** The chance that the winner's answer is right. */
export function confidenceOf(signs: Signs | null, model = MODEL): number {
  if (!signs) return 0;
  const terms = Object.entries(signs.features).map(
    ([name, value]) => value * model[name as keyof ConfidenceModel],
  );
  // Coefficients that a request gives may be large enough to add up to no number.
  return Math.min(sigmoid(model.bias + sum(terms)) || 0, signs.most);
}

/** Null where there is no answer. */
export function signsOf({ selection, shares, threshold }: Outcome): Signs | null {
  const { groups, index } = selection;
  const entry = groups.flatMap(({ entries }) => entries).find((each) => each.index === index);
  const winner = groups.find(({ entries }) => entry && entries.includes(entry));
  if (!entry || !winner) return null;
  const backingOf = ({ entries }: Group): number =>
    sum(entries.map((each) => each.support * (shares[each.index] ?? 1)));
  const backing = backingOf(winner);
  const rivals = groups.filter((group) => group !== winner).map(backingOf);
  const { score, trust, first_refuted } = entry.ballot;
  const isJudged = trust > 0 && score !== null && threshold !== undefined;
  // Measured from the threshold, so that PRMs of other scales read much the same.
  const margin = isJudged ? logit(score) - logit(threshold) : 0;
  const features = {
    backing: Math.log1p(backing),
    dissent: Math.log1p(sum(rivals)),
    margin: Math.min(Math.max(margin, LOWEST_MARGIN), HIGHEST_MARGIN),
    unjudged: Number(!isJudged),
  };
  // The chances of all answers sum to one at most, so m answers that tie get 1/m each, however many votes they have.
  const most = 1 / (1 + sum(rivals.map((rival) => (rival / backing) ** LEAD_POWER)));
  return { features, most: Math.min(most, first_refuted === null ? 1 : MOST_IF_REFUTED) };
}
