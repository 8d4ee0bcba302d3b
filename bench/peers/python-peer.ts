import { type ChildProcessByStdio, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import { packagePath } from "../../src/core/package-path.js";

/** A script of this folder, which answers JSON lines by their `id`. Calls may overlap. */
export class PythonPeer<Job extends object, Result> {
  readonly #child: ChildProcessByStdio<Writable, Readable, null>;
  readonly #waiting = new Map<number, (result: Result) => void>();
  readonly #ended: Promise<Error>;
  #calls = 0;

  /** `packages` is a folder that it may import from. */
  constructor(python: string, packages: string, script: string, args: readonly (string | number)[]) {
    this.#child = spawn(python, ["-B", packagePath(`bench/peers/${script}`), ...args.map(String)], {
      env: { ...process.env, PYTHONPATH: packages },
      stdio: ["pipe", "pipe", "inherit"],
    });
    this.#ended = once(this.#child, "close").then(() => new Error(`${script} stopped. Its reason is above.`));
    // A write to a dead peer is reported by the call.
    this.#child.stdin.on("error", () => {});
    createInterface({ input: this.#child.stdout }).on("line", (line) => {
      const { id, result } = JSON.parse(line) as { id: number; result: Result };
      this.#waiting.get(id)?.(result);
      this.#waiting.delete(id);
    });
  }

  call(job: Job): Promise<Result> {
    const id = this.#calls++;
    this.#child.stdin.write(`${JSON.stringify({ id, ...job })}\n`);
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, resolve);
      this.#ended.then(reject);
    });
  }

  async close(): Promise<void> {
    this.#child.kill();
    await this.#ended;
  }
}
