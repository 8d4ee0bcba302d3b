/** The state of a vote that may go on. */
export interface Poll {
  /** Support for the two best-backed answers, in votes of samples that no check refutes. */
  readonly leader: number;
  readonly runnerUp: number;
  /** The most samples that agree, whatever their scores. */
  readonly agreeing: number;
  /** Samples drawn, with those that gave no answer. */
  readonly drawn: number;
  /** Samples that the effort left would buy. */
  readonly left: number;
}

/** Two samples agree by chance too often. */
const FEWEST_SAMPLES = 3;
/** The normal deviate of a 95% chance. This and the next two were tuned in bench/votes. */
const SETTLED_DEVIATE = 1.645;
/** An answer that fewer than this share of samples give is seldom right, and would take very many to single out. */
const LEAST_SHARE = 0.125;
const BENEFIT_OF_DOUBT = 1.5;

/**
 * Whether the leader would very likely still lead once all effort was spent. The votes to come for the top two
 * are beta-binomial, here in its normal approximation. Unlike a test of which answer is the likelier in the
 * limit, this does not pay for samples that are too few to change the result.
 */
export function isSettled({ leader, runnerUp, drawn, left }: Poll): boolean {
  const cast = leader + runnerUp;
  const toCome = (left * (cast + 1)) / (drawn + 1);
  const deviate = (leader - runnerUp) * Math.sqrt(1 / toCome + 1 / (cast + 2));
  return drawn >= FEWEST_SAMPLES && deviate >= SETTLED_DEVIATE;
}

/** Whether the answers are so scattered that more samples would hardly help. */
export function isScattered({ agreeing, drawn }: Poll): boolean {
  return agreeing + BENEFIT_OF_DOUBT < LEAST_SHARE * drawn;
}

/**
 * The fewest samples that could settle the vote, so that a wave costs little more than drawing them one by one.
 * A long search takes larger waves, which keeps their number small.
 */
export function nextWave(poll: Poll): number {
  const { leader, drawn, left } = poll;
  const settledBy = (size: number): boolean =>
    isSettled({ ...poll, leader: leader + size, drawn: drawn + size, left: left - size });
  let size = Math.max(1, Math.floor(drawn / 4));
  while (size + 1 <= left && !settledBy(size)) size++;
  return size;
}
