import { countsOf } from "../../core/numbers.js";
import { statedCalculations } from "./calculations.js";
import type { Entries, Ledger } from "./ledger.js";
import { mentionsIn } from "./mentions.js";
import { Misuses } from "./misuses.js";
import type { Evidence } from "./names.js";
import { Quantities } from "./quantities.js";
import { sizeOf, Traits } from "./traits.js";

const SYMBOLIC = /\\|\^|=|\$[a-zA-Z]/;
/** Problems about numbers and shapes themselves are solved by ideas, and not by using each given once. */
const ABSTRACT =
  /\b(?:integers?|digits?|primes?|divisors?|divisible|remainder|sequence|triangle|polygon|angles?|probability|ways|possible|distinct|minimum|maximum|smallest|largest|prove)\b/i;
const INVITES_FRACTIONS = /\b(?:fraction|ratio\b|decimal|nearest|expected)/i;
const CALCULATIONS_DESCRIBED = 16;

/** Evidence that holds only for word problems, where each given is there to be used and answers count things. */
export class WordProblem {
  readonly #ledger: Ledger;
  readonly #quantities: Quantities;
  readonly #timesStated: Map<number, number>;
  readonly #wantsWholeNumber: boolean;
  #misused = 0;
  #unexplained = 0;

  /** Null for a problem of another kind. */
  static of(problem: string, ledger: Ledger): WordProblem | null {
    return SYMBOLIC.test(problem) || ABSTRACT.test(problem) ? null : new WordProblem(problem, ledger);
  }

  private constructor(problem: string, ledger: Ledger) {
    this.#ledger = ledger;
    this.#quantities = new Quantities(problem);
    this.#timesStated = countsOf(mentionsIn(problem).map(({ value }) => value));
    this.#wantsWholeNumber = !INVITES_FRACTIONS.test(problem);
  }

  /** `entries` are the ledger's for this step, and `answer` is the one that it marks. */
  read(step: string, entries: Entries, answer: string | undefined): Evidence {
    const misuses = new Misuses(this.#timesStated);
    const calculations: number[][] = [];
    for (const calculation of statedCalculations(step)) {
      // An equation with an unknown in it works nothing out.
      const counts =
        calculations.length < CALCULATIONS_DESCRIBED && Number.isFinite(sizeOf(calculation.expression));
      const traits = new Traits(calculation, this.#quantities);
      this.#quantities.follow(calculation, counts ? [misuses, traits] : [misuses], counts);
      if (counts) calculations.push(traits.buckets);
    }
    const { againstWording, mixedMoney, doubled, circular } = misuses;
    this.#misused += againstWording + mixedMoney + doubled + circular;
    this.#unexplained += entries.unexplained;
    const expectsWholeResults = this.#wantsWholeNumber && !this.#ledger.hasFractionalGiven;
    return {
      story: 1,
      calculations,
      story_unexplained: Math.log1p(entries.unexplained),
      reused: Math.log1p(entries.reused),
      fractional: Number(expectsWholeResults && entries.fractionalResults > 0),
      negative: Number(entries.negativeResults > 0),
      against_wording: Math.log1p(againstWording),
      mixed_money: Math.log1p(mixedMoney),
      doubled: Math.log1p(doubled),
      circular: Math.log1p(circular),
      ...(answer !== undefined && this.#atAnswer(answer)),
    };
  }

  #atAnswer(answer: string): Evidence {
    const value = mentionsIn(answer)[0]?.value ?? 1;
    const fractional = !Number.isInteger(value) || /\d\/\d|frac/.test(answer);
    return {
      story_answer: 1,
      answer_unmentioned: Math.log1p(this.#ledger.unmentionedGivens),
      answer_ignored: Math.log1p(this.#quantities.ignoredBy(value)),
      answer_dead_ends: Math.log1p(this.#ledger.deadEnds),
      answer_fractional: Number(this.#wantsWholeNumber && fractional),
      answer_not_positive: Number(value === 0 || /^\W{0,3}-/.test(answer)),
      answer_misused: Math.log1p(this.#misused),
      answer_unexplained: Math.log1p(this.#unexplained),
    };
  }
}
