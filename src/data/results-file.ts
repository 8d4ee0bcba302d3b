import { appendFileSync, existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { z } from "zod";
import { messageOf, StepwiseError } from "../core/errors.js";
import { requireFormat } from "../core/format.js";
import { readTextFile } from "../core/text-file.js";

const FORMAT = 1;
const LINE_START = '{"stepwise_results":';

const Versioned = z.object({ stepwise_results: z.int() });
const Line = z.object({
  stepwise_results: z.literal(FORMAT),
  run: z.string(),
  item: z.string(),
  result: z.unknown(),
});

/** Finished items, one a line. It is only ever appended to, so runs of other settings can share it unharmed. */
export class ResultsFile {
  /** This run's results, by item. */
  readonly found = new Map<string, unknown>();
  /** How many results belong to other runs. */
  foreign = 0;
  readonly #path: string;
  readonly #run: string;

  private constructor(path: string, run: string) {
    this.#path = path;
    this.#run = run;
  }

  /** `run` stands for all that a result depends on, apart from its item. */
  static async open(path: string, run: string): Promise<ResultsFile> {
    const file = new ResultsFile(path, run);
    const text = existsSync(path) ? await readTextFile(path, "invalid_data") : "";
    for (const [index, line] of text.split("\n").entries())
      file.#take(line.trim(), `${path}, line ${index + 1}`);
    // This closes a torn line, and finds an unwritable path before any work is done.
    file.#write(text === "" || text.endsWith("\n") ? "" : "\n");
    return file;
  }

  append(item: string, result: unknown): void {
    const line = JSON.stringify({ stepwise_results: FORMAT, run: this.#run, item, result });
    // In ASCII, as one character torn by a kill would have the whole file read as Windows-1252.
    this.#write(
      `${line.replace(/[\x80-\uffff]/g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`)}\n`,
    );
    this.found.set(item, result);
  }

  #take(line: string, place: string): void {
    const value = parseOrUndefined(line);
    const torn = value === undefined && LINE_START.startsWith(line.slice(0, LINE_START.length));
    if (torn) return;
    const format = Versioned.safeParse(value).data?.stepwise_results;
    if (format === undefined) {
      throw new StepwiseError(
        "invalid_data",
        `${place} is not a saved result. Give --results a file of its own.`,
      );
    }
    requireFormat(format, FORMAT, place, "invalid_data");
    const saved = Line.safeParse(value).data;
    if (saved?.run === this.#run) this.found.set(saved.item, saved.result);
    else this.foreign++;
  }

  #write(text: string): void {
    try {
      mkdirSync(dirname(this.#path), { recursive: true });
      appendFileSync(this.#path, text);
    } catch (cause) {
      const message = `Cannot write ${this.#path} (${messageOf(cause)}). Give --results another file.`;
      throw new StepwiseError("invalid_config", message, { cause });
    }
  }
}

function parseOrUndefined(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
