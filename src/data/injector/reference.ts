/** A solution whose steps are all correct. It need not reach an answer. */
export interface ReferenceSolution {
  readonly problem: string;
  readonly steps: readonly string[];
}
