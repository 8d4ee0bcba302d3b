import { scratchFile } from "../support/prm.js";

export const jsonLines = (...rows: unknown[]) =>
  scratchFile("rows.jsonl", rows.map((row) => `${JSON.stringify(row)}\n`).join(""));

let count = 0;

/** A solution of a problem of its own, whose first wrong step is `label`. */
export function scored(label: number, scores: number[], more = {}) {
  return {
    problem: `Problem ${count++}`,
    steps: scores.map(() => "A step."),
    labels: scores.map((_, index) => (label < 0 || index < label ? true : index === label ? false : null)),
    scores,
    modelScores: scores,
    firstRefuted: null,
    ...more,
  };
}
