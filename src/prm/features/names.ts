/**
 * What the learned model is told of a step. Counts are given as log(1 + n), and the rest lie in [0, 1].
 *
 * Stored models hold a weight for each name, so a name keeps its meaning for good: add one, never redefine one.
 */
export const EVIDENCE_NAMES = [
  // Where the step stands.
  "length",
  "position",
  "first",
  "problem_length",
  "givens",
  "story",
  "work_before",
  "text_before",
  // What it asserts, and what the checks made of that.
  "refuted",
  "refuted_before",
  "verified",
  "unchecked",
  "inequalities",
  "variables",
  "no_maths",
  // Where its numbers come from.
  "any_new_number",
  "computed",
  "derived",
  "unexplained",
  "unexplained_operands",
  "unexplained_before",
  // How it is worded.
  "restates_problem",
  "repeats_work",
  "new_words",
  "off_topic",
  "guesses",
  "doubts",
  "conclusions",
  "absolutes",
  "plans",
  "counting",
  // Whether it states an answer, and one that the work has not reached.
  "answers",
  "answer_is_new",
  // In a word problem: whether its calculations suit the story.
  "story_unexplained",
  "reused",
  "fractional",
  "negative",
  "against_wording",
  "mixed_money",
  "doubled",
  "circular",
  // In a word problem: what shows only once the answer is stated.
  "story_answer",
  "answer_unmentioned",
  "answer_ignored",
  "answer_dead_ends",
  "answer_fractional",
  "answer_not_positive",
  "answer_misused",
  "answer_unexplained",
] as const;

export type EvidenceName = (typeof EVIDENCE_NAMES)[number];

/** What is left out is zero. */
export type Evidence = Partial<Record<EvidenceName, number>> & {
  /** For each calculation of a word problem's step, the buckets of its traits. */
  readonly calculations?: readonly (readonly number[])[];
};

/** Traits are hashed into this many buckets, each with a weight. */
export const TRAIT_BUCKETS = 2 ** 14;
