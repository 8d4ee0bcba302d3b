import type { ExtendOptions, Path } from "../core/solver.js";
import { findStepEnd } from "../math/steps/boundary.js";

/** Why a model stopped writing: it chose to, or it ran into a token limit. */
export type Ending = "stop" | "length";

export type Cut = Pick<Path, "text" | "state">;

/**
 * Joins what a model has written to the path that it continues, or returns undefined while more is needed.
 *
 * A step ends only once the next has begun. That costs a token a step, and in return the separator is
 * verbatim, and a last step that is followed by a blank line is finished without another call.
 */
export function cutContinuation(
  path: Path,
  added: string,
  until: ExtendOptions["until"],
  ending: Ending,
): Cut;
export function cutContinuation(
  path: Path,
  added: string,
  until: ExtendOptions["until"],
  ending?: Ending,
): Cut | undefined;
export function cutContinuation(path: Path, added: string, until: ExtendOptions["until"], ending?: Ending) {
  const text = joined(path, added);
  const end = until === "step" ? findStepEnd(text, path.text.length) : null;
  if (end !== null) {
    const gap = text.slice(end).search(/\S/);
    if (gap >= 0) return { text: text.slice(0, text.lastIndexOf("\n", end + gap) + 1), state: "open" };
  }
  return ending && { text, state: ending === "stop" ? "finished" : "cut" };
}

export function joined({ text }: Path, added: string): string {
  // Where a template has trimmed the path's separator, the model writes it again.
  return text + (text ? added.replace(/^\s*\n/, "") : added);
}

/** Collects streamed text, and says when it is worth trying to cut: trying at each token would be quadratic. */
export class Draft {
  text = "";
  #lineBreaks = 0;

  /** Returns true if a new paragraph begins in `piece`. */
  append(piece: string): boolean {
    this.text += piece;
    let begins = false;
    for (const character of piece) {
      if (character === "\n") {
        this.#lineBreaks++;
      } else if (character.trim()) {
        begins ||= this.#lineBreaks >= 2;
        this.#lineBreaks = 0;
      }
    }
    return begins;
  }
}
