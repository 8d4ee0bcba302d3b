import { join } from "node:path";
import { messageOf } from "../core/errors.js";
import { Journal } from "./journal.js";

/** Past this, rows are dropped: a slow disk must not fill the server's memory. */
const MOST_WAITING = 2_048;

/** Solutions that the server has scored, as `{problem, steps}` rows to label later. */
export class Traffic {
  readonly #journal: Journal;
  readonly #notify: (message: string) => void;

  constructor(dataDir: string, notify: (message: string) => void) {
    this.#journal = new Journal(join(dataDir, "traffic"));
    this.#notify = notify;
  }

  /** No request waits for this, or fails by it. */
  record(problem: string, steps: readonly { text: string }[]): void {
    if (steps.length === 0) return;
    if (this.#journal.backlog >= MOST_WAITING) {
      this.#notify("Some traffic was not stored, as the disk is too slow.");
      return;
    }
    this.#journal
      .append({ problem, steps: steps.map(({ text }) => text) })
      .catch((error) => this.#notify(`Some traffic was not stored. ${messageOf(error)}`));
  }
}
