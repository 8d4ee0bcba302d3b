import type { Path } from "../core/solver.js";
import { isCorrect } from "../data/answer-form.js";
import { extractAnswer } from "../math/answers/extract.js";
import { readAnswer, textToBoxedAnswer } from "../search/reading.js";
import { Dropped, type Meter } from "./outcome.js";
import { complete, type Sampling, type Solution } from "./solutions.js";

export interface RolloutOptions extends Sampling {
  /** Completions from each step. */
  readonly rollouts: number;
}

/** The completions of one solution's prefixes. A call that fails rejects, and so is never counted. */
export class Rollouts {
  /** For each step, the completions that came to an end, and those that ended in the gold answer. */
  readonly ended: number[];
  readonly reached: number[];
  readonly #solution: Solution;
  readonly #options: RolloutOptions;
  readonly #meter: Meter;

  constructor(solution: Solution, options: RolloutOptions, meter: Meter) {
    this.#solution = solution;
    this.#options = options;
    this.#meter = meter;
    this.ended = solution.steps.map(() => 0);
    this.reached = solution.steps.map(() => 0);
  }

  /** A last step that marks an answer leaves nothing to complete, and is graded as it stands. */
  grade(step: number): boolean | undefined {
    const { steps } = this.#solution;
    const concludes = step === steps.length - 1 && extractAnswer(steps.slice(-1))?.marked;
    const answer = concludes && extractAnswer(steps);
    return answer ? this.#isGold(answer.text) : undefined;
  }

  /** The soft label: the share of the completions from `step` that reach the gold answer. */
  async share(step: number): Promise<number> {
    const grade = this.grade(step);
    if (grade !== undefined) return Number(grade);
    // All are waited for, so that what they spend is counted even if one fails.
    const draws = Array.from({ length: this.#options.rollouts }, (_, draw) => this.#draw(step, draw));
    await Promise.allSettled(draws);
    await Promise.all(draws);
    return this.#conclude(step);
  }

  /** The hard label that `share` would give. One success settles it, so the completions go one by one. */
  async canReach(step: number): Promise<boolean> {
    const grade = this.grade(step);
    if (grade !== undefined) return grade;
    for (let draw = 0; draw < this.#options.rollouts && !this.reached[step]; draw++)
      await this.#draw(step, draw);
    return this.#conclude(step) > 0;
  }

  async #draw(step: number, draw: number): Promise<void> {
    const { problem, steps } = this.#solution;
    const text = `${steps.slice(0, step + 1).join("\n\n")}\n\n`;
    const prefix: Path = { problem, text, state: "open", tokens: 0 };
    const path = await complete(prefix, draw, this.#options, this.#meter);
    // One that a token limit cut before its answer is neither right nor wrong.
    const added = { ...path, text: path.text.slice(text.length) };
    const whole = path.state === "cut" ? textToBoxedAnswer(added) : path.text;
    if (whole === null) return;
    const { answer } = readAnswer(whole);
    this.ended[step] = (this.ended[step] ?? 0) + 1;
    if (answer !== null && this.#isGold(answer)) this.reached[step] = (this.reached[step] ?? 0) + 1;
  }

  /** A zero that rests on under half of the completions says more of the token limit than of the step. */
  #conclude(step: number): number {
    const [reached = 0, ended = 0] = [this.reached[step], this.ended[step]];
    if (reached === 0 && ended < this.#options.rollouts / 2) throw new Dropped("rollouts_cut");
    return reached / ended;
  }

  #isGold(answer: string): boolean {
    const { gold } = this.#solution;
    if (!gold) throw new Error("Rollouts need a gold answer.");
    return isCorrect(gold, answer);
  }
}
