// When a vote is over, and how many samples it needs meanwhile. The numbers were tuned in bench/votes.

/** The state of a vote that may go on. */
export interface Poll {
  /** What backs the top two answers. */
  readonly leader: number;
  readonly runnerUp: number;
  /** The most samples that agree, whatever their scores. */
  readonly agreeing: number;
  /** Samples that came back with another answer, or none. */
  readonly dissenting: number;
  readonly failed: number;
  /** Samples that are running, and those that the effort left would buy. */
  readonly left: number;
}

/** A long contest opens a lead by chance, the more so as short samples end first. */
const LEAD_PER_RIVAL_VOTE = 0.25;
/** An answer that fewer than this share of samples give is seldom right, and would take very many to single out. */
const LEAST_SHARE = 0.125;
const BENEFIT_OF_DOUBT = 1.5;
const EFFORT_PER_SPARE = 16;
/** Sums of weights are not exact. */
const ROUNDING = 1e-9;

/** Two samples agree by chance too often, and whoever asks for more effort wants to be surer. */
export function defaultLead(k: number): number {
  return Math.max(3, Math.round(Math.log2(k)) - 2);
}

/**
 * The fewest further samples that could settle the vote: by the lead, or by a gap that is wider than the top two can
 * expect of the samples left.
 */
export function votesMissing({ leader, runnerUp, agreeing, dissenting, left }: Poll, lead: number): number {
  const gap = leader - runnerUp;
  const toLead = lead + Math.round(LEAD_PER_RIVAL_VOTE * runnerUp) - gap;
  const toCome = (left * (leader + runnerUp + 1)) / (agreeing + dissenting + 1);
  return Math.max(0, Math.min(Math.ceil(toLead - ROUNDING), Math.floor((toCome - gap + ROUNDING) / 2) + 1));
}

/** Whether the answers are so scattered that more samples would hardly help. */
export function isScattered({ agreeing, dissenting, failed }: Poll): boolean {
  return agreeing + BENEFIT_OF_DOUBT < LEAST_SHARE * (agreeing + dissenting + failed);
}

/**
 * Samples to run beside those that are missing. Each dissent is a sign that more will be needed. They cost more where
 * they cannot be cancelled, so there are fewer.
 */
export function spareSamples({ dissenting }: Poll, k: number, mayCancel: boolean): number {
  return Math.floor(mayCancel ? dissenting + k / EFFORT_PER_SPARE : dissenting / 2);
}
