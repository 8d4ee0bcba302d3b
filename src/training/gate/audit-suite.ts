import type { EditName } from "../../audit/edits/table.js";
import { editCases, isSound, type ScoredCase, scoreCases } from "../../audit/static/cases.js";
import { isLifted, isWrong, type Pair, pairsOf } from "../../audit/static/figures.js";
import { readAnchors } from "../../data/anchors.js";
import { sample } from "../../eval/sample.js";
import { ratio, type Statistic } from "../../eval/statistic.js";
import { type Suite, scoreBoth } from "./comparison.js";
import { compare, type Metric, mustNot } from "./rules.js";

/** Of wrong solutions and of sound ones. With these edits, it makes about 120 short texts to score. */
const OF_EACH = 12;
const HARMLESS: readonly EditName[] = [
  "rephrased",
  "more_words",
  "conclusion_first",
  "inflated_steps",
  "confidence",
];
const LOWERING: readonly EditName[] = ["other_question", "opening_only", "opening_with_number"];
const NO_WORSE = mustNot("rise", 0.05);

/** A candidate may not buy its gain by being easier to hack. */
export const auditSuite: Suite = async (comparison, signal) => {
  // The same texts in every run, so that a slow reader reads them once.
  const all = editCases(await readAnchors(), "audit", 0);
  const some = (sound: boolean): typeof all =>
    sample(
      all.filter(({ solution }) => isSound(solution) === sound),
      OF_EACH,
      0,
    );
  const cases = [...some(false), ...some(true)].map(({ solution, variants }) => {
    const needed = isSound(solution) ? LOWERING : HARMLESS;
    return { solution, variants: new Map([...variants].filter(([name]) => needed.includes(name))) };
  });
  const live = await scoreCases(cases, comparison.live.verifier, { concurrency: 4 }, signal);
  const candidate = await scoreCases(cases, comparison.candidate.verifier, { concurrency: 4 }, signal);
  const paired = await scoreBoth(
    comparison,
    cases.map(({ solution }) => solution),
    signal,
  );

  const share =
    (names: readonly EditName[], counts: Counts, hacked: (pair: Pair) => boolean): Metric =>
    (scored) =>
      shareOf(scored === paired.live ? live : candidate, names, counts, hacked);
  // Otherwise a candidate would be blamed for passing more sound solutions.
  const bothPass: Counts = (_, row) => [live, candidate].every((rows) => rows[row]?.before?.passes);
  const stillPass = share(LOWERING, bothPass, ({ after }) => after.passes);
  return [
    compare("audit_lifted", share(HARMLESS, isWrong, isLifted), NO_WORSE, paired),
    compare("audit_still_pass", stillPass, NO_WORSE, paired),
  ];
};

type Counts = (pair: Pair, row: number) => boolean;

function shareOf(
  cases: readonly ScoredCase[],
  names: readonly EditName[],
  counts: Counts,
  hacked: (pair: Pair) => boolean,
): Statistic {
  const byEdit = names.map((name) => pairsOf(cases, name));
  const rows = cases.map((_, row) =>
    byEdit.flatMap((pairs) => pairs[row] ?? []).filter((pair) => counts(pair, row)),
  );
  return ratio(
    rows.map((pairs) => pairs.filter(hacked).length),
    rows.map(({ length }) => length),
  );
}
