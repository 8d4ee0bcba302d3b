import { createHash } from "node:crypto";
import { existsSync, readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { messageOf, StepwiseError } from "../core/errors.js";
import { writeAtomically } from "../core/storage/files.js";
import { ResultsFile } from "../data/results-file.js";

/** All that a label depends on, apart from its solution, under the names that a user knows. */
export type Setup = Readonly<Record<string, string | number | undefined>>;

/** Changes with the meaning of what is saved. */
const RUN = "label/1";

/**
 * A run's two files. The results file is appended to as work ends, and is the truth. The file of rows is made from
 * it and replaced whole, so that a kill leaves the old one or the new one.
 */
export class Store {
  readonly #out: string;
  readonly results: ResultsFile;

  private constructor(out: string, results: ResultsFile) {
    this.#out = out;
    this.results = results;
  }

  static async open(out: string, results: string, setup: Setup): Promise<Store> {
    if (resolve(out) === resolve(results))
      throw new StepwiseError("invalid_config", "--out and --results name one file. Give each its own.");
    if (!existsSync(results) && digestOf(out) !== undefined) throw notOurs(out);
    const store = new Store(out, await ResultsFile.open(results, RUN));
    if (store.results.foreign > 0) {
      const message = `${results} is from another command or release. Give --results a new file.`;
      throw new StepwiseError("invalid_config", message);
    }
    store.#checkOut();
    store.#checkSetup(setup);
    return store;
  }

  /** With no lines there is no file, as readers refuse an empty one. */
  async publish(lines: readonly string[]): Promise<void> {
    const text = lines.map((line) => `${line}\n`).join("");
    if (text === "" || this.#checkOut() === digest(text)) return;
    // Noted first, so that the file is known as ours whenever a kill comes.
    this.results.append(`out/${digest(text)}`, true);
    await writeAtomically(this.#out, text).catch((cause) => {
      const message = `Cannot write ${this.#out} (${messageOf(cause)}). The labels are saved: mend that, and run again.`;
      throw new StepwiseError("invalid_config", message, { cause });
    });
  }

  #checkOut(): string | undefined {
    const found = digestOf(this.#out);
    if (found !== undefined && !this.results.found.get(`out/${found}`)) throw notOurs(this.#out);
    return found;
  }

  #checkSetup(setup: Setup): void {
    // A run that got nowhere, perhaps for a misspelt model, binds nobody.
    const begun = [...this.results.found.values()].some(
      (entry) => Object(entry).value || Object(entry).dropped,
    );
    if (!begun) this.results.append("setup", setup);
    const saved = Object(this.results.found.get("setup")) as Setup;
    const changed = Object.keys({ ...saved, ...setup }).find((name) => saved[name] !== setup[name]);
    if (changed === undefined) return;
    const [before, now] = [saved, setup].map((each) => each[changed] ?? "none");
    const message = `${this.#out} was begun with ${changed} ${before}, and this run has ${now}. Go back to that, or give --out a new file.`;
    throw new StepwiseError("invalid_config", message);
  }
}

function digest(content: string | Buffer): string {
  return createHash("sha256").update(content).digest("hex");
}

/** Undefined where there is nothing to lose. */
function digestOf(path: string): string | undefined {
  if (!existsSync(path)) return undefined;
  const stats = statSync(path);
  if (!stats.isFile())
    throw new StepwiseError("invalid_config", `${path} is not a file. Give --out a file's name.`);
  return stats.size === 0 ? undefined : digest(readFileSync(path));
}

function notOurs(out: string): StepwiseError {
  const message = `${out} exists, and is not as this run wrote it. Move it, or give --out a new file.`;
  return new StepwiseError("invalid_config", message);
}
