import { open } from "node:fs/promises";
import { join } from "node:path";
import type { FeedbackRequest } from "../core/feedback-schema.js";
import { type Entry, Journal } from "./storage/journal.js";

/** Users' corrections, kept as TRL's stepwise rows. */
export class Feedback {
  readonly #journal: Journal;

  constructor(dataDir: string) {
    this.#journal = new Journal(join(dataDir, "feedback"));
  }

  add({ problem, steps, labels }: FeedbackRequest): Promise<Entry> {
    return this.#journal.append({ prompt: problem, completions: steps, labels });
  }

  async countSince(time: string | undefined): Promise<number> {
    let count = 0;
    for await (const _ of this.#journal.rows(time)) count++;
    return count;
  }

  /** Copies all the rows to one file, which stays the same while more arrive. Returns how many. */
  async snapshot(file: string): Promise<number> {
    const handle = await open(file, "w");
    let count = 0;
    try {
      for await (const row of this.#journal.rows()) {
        await handle.appendFile(`${JSON.stringify(row)}\n`);
        count++;
      }
    } finally {
      await handle.close();
    }
    return count;
  }
}
