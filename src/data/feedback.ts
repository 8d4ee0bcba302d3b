import { open } from "node:fs/promises";
import { join } from "node:path";
import { messageOf } from "../core/errors.js";
import type { FeedbackRequest } from "../core/feedback-schema.js";
import { type Entry, Journal } from "./journal.js";
import { labelledSolutionsOf } from "./labelled.js";
import type { Row } from "./rows.js";

/** Users' corrections, kept as TRL's stepwise rows. */
export class Feedback {
  readonly #journal: Journal;

  constructor(dataDir: string) {
    this.#journal = new Journal(join(dataDir, "feedback"));
  }

  add({ problem, steps, labels }: FeedbackRequest): Promise<Entry> {
    return this.#journal.append({ prompt: problem, completions: steps, labels });
  }

  async countSince(time = ""): Promise<number> {
    let count = 0;
    for await (const row of this.#journal.rows(time)) {
      if (Object(row.value).created_at > time && faultOf(row) === undefined) count++;
    }
    return count;
  }

  /**
   * Copies the rows to one file, which stays the same while more arrive, and returns how many. Damaged ones are left
   * out, and `notify` is told where they are.
   */
  async snapshot(file: string, notify: (message: string) => void): Promise<number> {
    const handle = await open(file, "w");
    const faults: string[] = [];
    let count = 0;
    try {
      for await (const row of this.#journal.rows()) {
        const fault = faultOf(row);
        if (fault !== undefined) {
          faults.push(fault);
          continue;
        }
        await handle.appendFile(`${JSON.stringify(row.value)}\n`);
        count++;
      }
    } finally {
      await handle.close();
    }
    if (faults.length > 0) notify(`Damaged rows of feedback left out: ${faults.length}. ${faults[0]}`);
    return count;
  }
}

/** Why training could not read the row. */
function faultOf(row: Row): string | undefined {
  if (row.value === undefined) return `${row.place} is not JSON.`;
  try {
    labelledSolutionsOf(row);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}
