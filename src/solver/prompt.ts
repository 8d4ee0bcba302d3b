const instruction =
  "Solve the problem step by step, with a blank line between steps, and put the final answer in \\boxed{}.";

/** One user turn, as some chat templates refuse a system turn. Small models do better with the problem last. */
export function promptFor(problem: string): string {
  return `${instruction}\n\n${problem}`;
}

/** Follows the steps so far, for a server that cannot continue an assistant's turn. */
export const requestToContinue =
  "Continue your solution from exactly where it stops. Write only the remaining steps, without repeating any.";
