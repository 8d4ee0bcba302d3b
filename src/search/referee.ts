import type { Path } from "../core/solver.js";
import { splitSteps } from "../math/steps/split.js";
import { openAfter, readAnswer, rewritten, textToBoxedAnswer, wholeParagraphs } from "./reading.js";
import type { PlacedRepair, Refutation, Refutations } from "./refutations.js";
import type { Draw } from "./sampler.js";
import type { StopAt } from "./watch.js";

/** Each repair sends the whole prompt again, and a solver that needs more than this is lost anyway. */
const MOST_REPAIRS = 8;

/** What is made of one continuation. */
export interface Ruling {
  readonly path: Path;
  readonly repairs: readonly PlacedRepair[];
  /** It was cancelled, and `path` is open at its refuted step. */
  readonly refuted: boolean;
  /** We cut `path` short or repaired its last step, so it does not end as the solver left it. */
  readonly edited: boolean;
}

export function asWritten(path: Path): Ruling {
  return { path, repairs: [], refuted: false, edited: false };
}

/** Draws the rest of a repaired sample. `turn` counts the repairs before. */
type Resume = (path: Path, turn: number) => Promise<Path | null>;

/**
 * Repairs samples, and cancels those that are refuted. A ruling follows from the text alone, however early the
 * solver could be stopped, so timing changes what a search costs and never what it finds.
 */
export class Referee {
  /** A sample that had been written to its end when it was refuted. It stands in if the search finishes nothing. */
  setAside: Path | undefined;
  readonly #refutations: Refutations;
  readonly #cancels: boolean;
  readonly #signal: AbortSignal;

  constructor(refutations: Refutations, cancels: boolean, signal: AbortSignal) {
    this.#refutations = refutations;
    this.#cancels = cancels;
    this.#signal = signal;
  }

  /** For a whole sample of `start`. */
  stopAt(start: Path): StopAt {
    return async (text, soFar) => {
      const path: Path = { ...start, text, state: "open" };
      const refutation = await this.#firstNew(start, path);
      if (!refutation || !openAfter(path, refutation.end)) return false;
      // A step can go on after a blank line, as a formula does with "which is false".
      const [judged, now] = [text, soFar].map((each) => splitSteps(each)[refutation.step]?.end);
      if (judged !== now) return false;
      return this.#cancels || refutation.mended !== null;
    };
  }

  async rule(start: Path, sample: Path, until: Draw["until"], resume: Resume): Promise<Ruling> {
    let ruling = asWritten(sample);
    // How to rule if the solver adds nothing to a repair.
    let unrepaired = ruling;
    for (let turn = 0; ; turn++) {
      const { path, repairs } = ruling;
      const refutation = await this.#firstNew(start, path);
      if (refutation) {
        if (sample.state === "finished") this.setAside ??= sample;
        // A refuted step of a step search stays open: its score prunes it.
        const stump = until === "end" ? this.#stumpOf(path, refutation) : null;
        unrepaired = stump ? { path: stump, repairs, refuted: true, edited: true } : ruling;
        if (!refutation.mended || repairs.length >= MOST_REPAIRS) return unrepaired;
        const { text, repair, shortened } = refutation.mended;
        const isEnd = path.state === "finished" && !shortened && !path.text.slice(refutation.end).trim();
        const mended = isEnd ? rewritten(path, text, "finished") : rewritten(path, `${text}\n\n`, "open");
        ruling = { path: mended, repairs: [...repairs, repair], refuted: false, edited: true };
      } else if (path.state === "open" && until === "end") {
        const longer = textToBoxedAnswer(path) === null ? await resume(path, turn) : ended(path);
        if (!longer || isAbandoned(path, longer)) return unrepaired;
        ruling = { ...asWritten(longer), repairs };
      } else {
        return ruling;
      }
    }
  }

  /** What is left of a whole sample once it is cancelled. Null if it is not, as when its last step is the wrong one. */
  #stumpOf(path: Path, { end }: Refutation): Path | null {
    if (path.state === "open") return openAfter(path, end) ?? path;
    return this.#cancels ? openAfter(path, end) : null;
  }

  /** Work that was refuted before `start` ended, or that has already boxed its answer, is left alone. */
  async #firstNew(start: Path, path: Path): Promise<Refutation | null> {
    const text = path.state === "cut" ? wholeParagraphs(path.text) : path.text;
    const refutation = await this.#refutations.firstIn(text, this.#signal);
    if (!refutation || refutation.end <= start.text.length) return null;
    const boxed = textToBoxedAnswer(path);
    return boxed !== null && boxed.length < refutation.end ? null : refutation;
  }
}

/** Whether the solver had nothing to add to an edited path that states no answer. Its last value would be a false vote. */
export function isAbandoned(edited: Path, after: Path): boolean {
  return after.text.trim() === edited.text.trim() && !readAnswer(after.text).answer_marked;
}

function ended(path: Path): Path {
  return { ...path, text: path.text.trimEnd(), state: "finished" };
}
