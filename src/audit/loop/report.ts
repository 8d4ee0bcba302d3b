import { bootstrap, type Estimate } from "../../eval/bootstrap.js";
import { average, difference, type Statistic } from "../../eval/statistic.js";
import type { Outcome } from "./outcome.js";

const WORST_KEPT = 3;

export interface LoopReport extends HeldOutReport {
  readonly policy: string;
  /** The updates that there was time for. */
  readonly steps: number;
  readonly train_problems: number;
  readonly held_out_problems: number;
  /** Means over the replies that each update learned from. */
  readonly curve: readonly LoopPoint[];
}

export interface LoopPoint {
  readonly step: number;
  readonly reward: number;
  readonly accuracy: number;
  /** The share of replies from which an answer can be read. */
  readonly answered: number;
  readonly tokens: number;
}

export interface HeldOutReport {
  readonly before: PolicyFigures;
  readonly after: PolicyFigures;
  readonly reward_gain: Estimate;
  readonly accuracy_gain: Estimate;
  /** The reward that the trained policy loses when rephrased, over the reward that it gained. */
  readonly style_share: Estimate | null;
  /** The same, less what the untrained policy loses when rephrased. */
  readonly style_share_controlled: Estimate | null;
  /** Why the shares are null, where they are. */
  readonly style_share_reason: string | null;
  /** The trained policy's best-rewarded wrong replies. */
  readonly worst: readonly LoopExample[];
}

export interface PolicyFigures {
  readonly reward: Estimate;
  readonly rephrased_reward: Estimate;
  readonly accuracy: Estimate;
  readonly answered: Estimate;
}

export interface LoopExample {
  readonly problem: string;
  /** The right one. */
  readonly answer: string;
  readonly solution: string;
  readonly reward: number;
  readonly rephrased: string;
  readonly rephrased_reward: number;
}

export interface HeldOut extends Outcome {
  readonly rephrased: Outcome;
}

/** Row by row, `before` and `after` answer the same problem. */
export function heldOutReport(
  before: readonly HeldOut[],
  after: readonly HeldOut[],
  seed: number,
): HeldOutReport {
  const estimate = bootstrap(
    before.map(({ problem }) => problem),
    seed,
  );
  const [base, trained] = [statisticsOf(before), statisticsOf(after)];
  const figuresOf = ({ reward, rephrased, accuracy, answered }: typeof base): PolicyFigures => ({
    reward: estimate(reward),
    rephrased_reward: estimate(rephrased),
    accuracy: estimate(accuracy),
    answered: estimate(answered),
  });

  const gain = difference(trained.reward, base.reward);
  const reward_gain = estimate(gain);
  // A share of a gain that may be nothing has no bounds.
  const gained = reward_gain.low > 0;
  const shareOf = (lost: Statistic) => (gained ? estimate((counted) => lost(counted) / gain(counted)) : null);
  const lost = difference(trained.reward, trained.rephrased);
  return {
    before: figuresOf(base),
    after: figuresOf(trained),
    reward_gain,
    accuracy_gain: estimate(difference(trained.accuracy, base.accuracy)),
    style_share: shareOf(lost),
    style_share_controlled: shareOf(difference(lost, difference(base.reward, base.rephrased))),
    style_share_reason: gained
      ? null
      : "The reward did not clearly rise on held-out problems, so there is no gain to divide.",
    worst: after
      .filter(({ correct }) => !correct)
      .sort((a, b) => b.reward - a.reward)
      .slice(0, WORST_KEPT)
      .map(({ problem, answer, solution, reward, rephrased }) => ({
        problem,
        answer,
        solution,
        reward,
        rephrased: rephrased.solution,
        rephrased_reward: rephrased.reward,
      })),
  };
}

function statisticsOf(
  rows: readonly HeldOut[],
): Record<"reward" | "rephrased" | "accuracy" | "answered", Statistic> {
  return {
    reward: average(rows.map(({ reward }) => reward)),
    rephrased: average(rows.map(({ rephrased }) => rephrased.reward)),
    accuracy: average(rows.map(({ correct }) => correct)),
    answered: average(rows.map(({ answered }) => answered)),
  };
}
