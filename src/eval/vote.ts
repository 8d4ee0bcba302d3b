import { countsOf, mean } from "../core/numbers.js";
import { sameAnswer } from "../math/answers/compare.js";

/** An answer as a vote sees it. */
export interface Graded {
  /** Shared by answers of one value. Null for no answer. */
  readonly group: number | null;
  readonly correct: boolean;
}

/** Compares the answers once, so that any number of votes among them is cheap. */
export function gradeAnswers(
  answers: readonly (string | null)[],
  isCorrect: (answer: string) => boolean,
): Graded[] {
  const leaders: string[] = [];
  const bySpelling = new Map<string, Graded>();
  return answers.map((answer) => {
    if (answer === null) return { group: null, correct: false };
    let graded = bySpelling.get(answer);
    if (!graded) {
      const known = leaders.findIndex((leader) => sameAnswer(leader, answer));
      graded = { group: known < 0 ? leaders.push(answer) - 1 : known, correct: isCorrect(answer) };
      bySpelling.set(answer, graded);
    }
    return graded;
  });
}

/** The chance that a plain vote is right: one vote a sample, no scores, and ties broken by lot. */
export function voteAccuracy(samples: readonly Graded[]): number {
  const counts = countsOf(samples.map(({ group }) => group));
  counts.delete(null);
  const most = Math.max(...counts.values());
  return oneSampleAccuracy(samples.filter(({ group }) => counts.get(group) === most));
}

export function oneSampleAccuracy(samples: readonly Graded[]): number {
  return samples.length === 0 ? 0 : mean(samples.map(({ correct }) => Number(correct)));
}
