import { normalise } from "../prm/normalise.js";

export interface AboutProblem {
  readonly problem: string;
  readonly originalProblem?: string;
}

/** The same for two copies of a problem that differ in case, spacing, typography or the marks around maths. */
export function problemKey(problem: string): string {
  return normalise(problem)
    .replace(/[²³¹⁰⁴-⁹]+/g, "^$&")
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\p{Pd}−]/gu, "-")
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[\s\p{Cf}$]|\\[$()[\]]/gu, "");
}

/** An edited problem goes with its original. */
export function familyOf({ problem, originalProblem }: AboutProblem): string {
  return problemKey(originalProblem ?? problem);
}

export function countProblems(rows: readonly AboutProblem[]): number {
  return new Set(rows.map(familyOf)).size;
}
