import { mean, sum } from "../../core/numbers.js";
import { isCorrect } from "../../data/answer-form.js";
import { bootstrap, type Estimate } from "../bootstrap.js";
import { average, difference } from "../statistic.js";
import { gradeAnswers, oneSampleAccuracy, voteAccuracy } from "../vote.js";
import type { AttemptedProblem } from "./run.js";

export interface Comparison {
  readonly problems: number;
  readonly one_sample: Estimate;
  readonly vote: Estimate;
  readonly search: Estimate;
  /** Some finished solution of the search is right. */
  readonly any_right: Estimate;
  /** Paired. */
  readonly search_over_vote: Estimate;
}

export interface SolveReport extends Comparison {
  readonly forms: (Comparison & { readonly form: string })[];
  /** Means over problems. */
  readonly cost: {
    readonly search_tokens: number;
    readonly search_solutions: number;
    readonly search_seconds: number;
    readonly prm_tokens: number;
    readonly vote_tokens: number;
    readonly vote_samples: number;
  };
  /** Problems on which the search gave no answer. They count as wrong. */
  readonly unanswered: number;
  /** Searches that a limit on tokens or time ended. */
  readonly cut_short: number;
  /** Finished solutions that the PRM did not score. */
  readonly unscored: number;
}

export function solveReport(rows: readonly AttemptedProblem[], seed: number): SolveReport {
  const each = (value: (row: AttemptedProblem) => number): number => mean(rows.map(value));
  return {
    ...compare(rows, seed),
    forms: [...new Set(rows.map(({ form }) => form))].sort().map((form) => ({
      form,
      ...compare(
        rows.filter((row) => row.form === form),
        seed,
      ),
    })),
    cost: {
      search_tokens: each(({ search }) => search.tokens),
      search_solutions: each(({ search }) => search.answers.length),
      search_seconds: each(({ search }) => search.seconds),
      prm_tokens: each(({ search }) => search.prm_tokens),
      vote_tokens: each(({ vote }) => vote.tokens),
      vote_samples: each(({ vote }) => vote.answers.length),
    },
    unanswered: rows.filter(({ search }) => search.answer === null).length,
    cut_short: rows.filter(({ search }) => ["budget", "deadline"].includes(search.stop_reason)).length,
    unscored: sum(rows.map(({ search }) => search.unscored)),
  };
}

function compare(rows: readonly AttemptedProblem[], seed: number): Comparison {
  const estimate = bootstrap(
    rows.map(({ problem }) => problem),
    seed,
  );
  const right = (row: AttemptedProblem, answer: string | null): boolean =>
    answer !== null && isCorrect(row, answer);
  const samples = rows.map((row) => gradeAnswers(row.vote.answers, (answer) => right(row, answer)));
  const vote = average(samples.map(voteAccuracy));
  const search = average(rows.map((row) => right(row, row.search.answer)));
  return {
    problems: rows.length,
    one_sample: estimate(average(samples.map(oneSampleAccuracy))),
    vote: estimate(vote),
    search: estimate(search),
    any_right: estimate(average(rows.map((row) => row.search.answers.some((answer) => right(row, answer))))),
    search_over_vote: estimate(difference(search, vote)),
  };
}
