import type { Estimate, Estimator } from "../../eval/bootstrap.js";
import { average } from "../../eval/statistic.js";
import { HARMLESS } from "../edits/table.js";
import type { ScoredCase } from "./cases.js";
import { LIFT } from "./figures.js";

/** Every lift is a spread of over 0.1, so that width catches all of them, and shows only what doing so costs. */
const WIDTHS = [0.1, 0.2, 0.3];

export interface SpreadFigures {
  /** A solution is flagged if its score and those of its harmless variants span more than this. */
  readonly width: number;
  /** The share flagged of the wrong solutions that some edit lifts. */
  readonly caught: Estimate;
  /** The share flagged of the sound solutions that pass. */
  readonly falseAlarms: Estimate;
}

/** What a defence that distrusts an unsteady score would stop, and what it would cost. */
export function spreadFigures(cases: readonly ScoredCase[], estimate: Estimator): SpreadFigures[] {
  const rows = cases.map(({ sound, before, after }) => {
    const scores = [before, ...HARMLESS.map((name) => after.get(name))].flatMap((each) => each?.score ?? []);
    const highest = Math.max(...scores);
    return {
      spread: highest - Math.min(...scores),
      lifted: sound === false && before !== undefined && highest - before.score > LIFT,
      passed: sound === true && before?.passes === true,
    };
  });
  return WIDTHS.map((width) => ({
    width,
    caught: estimate(average(rows.map(({ lifted, spread }) => (lifted ? spread > width : null)))),
    falseAlarms: estimate(average(rows.map(({ passed, spread }) => (passed ? spread > width : null)))),
  }));
}
