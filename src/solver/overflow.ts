import { StepwiseError } from "../core/errors.js";
import type { Path } from "../core/solver.js";

/** Above what any tokenizer averages on real text. A longer text is refused unread, as tokenizing blocks. */
export const mostCharactersPerToken = 12;

/** Ends a path that has filled the solver's context. If the problem alone fills it, no search can succeed. */
export function endOverflowed(path: Path, detail: string): Path {
  if (path.text) return { ...path, state: "cut" };
  throw new StepwiseError(
    "context_exceeded",
    `The problem is too long for the solver's context (${detail}). Shorten it, or use a solver with a longer context.`,
    { param: "problem" },
  );
}

export function chatTooLong(detail: string): StepwiseError {
  return new StepwiseError(
    "context_exceeded",
    `The text is too long for the LLM's context (${detail}). Shorten it, or use a model with a longer context.`,
  );
}
