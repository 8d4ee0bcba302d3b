import type { Check } from "../../core/verify-schema.js";
import { answerComparer } from "../../math/answers/compare.js";
import { extractAnswer } from "../../math/answers/extract.js";
import { Ledger } from "./ledger.js";
import { mentionsIn } from "./mentions.js";
import type { Evidence } from "./names.js";
import { WordProblem } from "./word-problem.js";
import { count, VARIABLE, Wording } from "./wording.js";

const RELATION = /=|≈|\\(?:approx|equiv)/g;
const INEQUALITY = /[<>≤≥]|\\[lg]eq?\b/g;

/** Spent in order, which bounds the work. Text past it gives no evidence but its length. */
const CHARACTERS_READ = 60_000;

/** What is cheap to compute and hard for a small network to learn. Each step's depends only on the text up to it. */
export function gatherEvidence(
  problem: string,
  steps: readonly string[],
  checks: readonly (readonly Check[])[],
): Evidence[] {
  const asked = problem.slice(0, CHARACTERS_READ);
  const ledger = new Ledger(asked);
  const wording = new Wording(asked);
  const wordProblem = WordProblem.of(asked, ledger);
  const same = answerComparer();
  const before = { relations: 0, characters: 0, refuted: 0, unexplained: 0 };

  return steps.map((whole, index) => {
    const step = whole.slice(0, Math.max(0, CHARACTERS_READ - before.characters));
    const found = checks[index] ?? [];
    const verified = found.filter(({ status }) => status === "verified").length;
    const refuted = Number(found.length > verified);
    const relations = count(step, RELATION);
    const hasMaths = relations > 0 || mentionsIn(step).some(({ spelt }) => !spelt);
    const stated = extractAnswer([step], same);
    const answer = stated?.marked ? stated.text : undefined;
    const entries = ledger.record(step, found);
    const answerIsNew = mentionsIn(answer ?? "").some(({ value }) => ledger.timesMentioned(value) < 2);
    const words = wording.read(step);
    const untouchedGivens = ledger.givens === 0 ? 1 : ledger.unmentionedGivens / ledger.givens;

    const evidence: Evidence = {
      length: Math.log1p(whole.length),
      position: Math.log1p(index),
      first: Number(index === 0),
      problem_length: Math.log1p(problem.length),
      givens: Math.log1p(ledger.givens),
      work_before: Math.log1p(before.relations),
      text_before: Math.log1p(before.characters / 100),
      refuted,
      refuted_before: before.refuted,
      verified: Math.log1p(verified),
      unchecked: Math.log1p(Math.max(0, relations - verified)),
      inequalities: Math.log1p(count(step, INEQUALITY)),
      variables: Math.log1p(count(step, VARIABLE)),
      no_maths: Number(!hasMaths),
      any_new_number: Number(entries.computed + entries.derived + entries.unexplained > 0),
      computed: Math.log1p(entries.computed),
      derived: Math.log1p(entries.derived),
      unexplained: Math.log1p(entries.unexplained),
      unexplained_operands: Math.log1p(entries.unexplainedOperands),
      unexplained_before: Math.log1p(before.unexplained),
      off_topic: Number(hasMaths) * untouchedGivens * (1 - wording.relevance) ** 4,
      answers: Number(answer !== undefined),
      answer_is_new: Number(answerIsNew),
      ...words,
      ...wordProblem?.read(step, entries, answer),
    };
    before.relations += relations;
    before.characters += whole.length;
    before.refuted ||= refuted;
    before.unexplained += entries.unexplained;
    return evidence;
  });
}
