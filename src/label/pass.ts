import { z } from "zod";
import { hasCode, type StepwiseError } from "../core/errors.js";
import { sum } from "../core/numbers.js";
import { addUsage, noUsage } from "../core/solver.js";
import type { ResultsFile } from "../data/results-file.js";
import { runItems } from "../data/run-items.js";
import { Dropped, DropReason, type Meter } from "./outcome.js";

/** After so many failures in a row, the fault is the server's and not a solution's. */
const MOST_FAILURES = 5;

const Usage = z.object({ calls: z.number(), promptTokens: z.number(), completionTokens: z.number() });
const Spent = z.object({ solver: Usage, judge: Usage });

/** With neither a value nor a reason, its calls have failed so far. */
interface Entry<T> {
  readonly value?: T;
  readonly dropped?: DropReason;
  readonly spent: z.infer<typeof Spent>;
}

export interface PassOptions {
  readonly concurrency: number;
  /** No item is begun once the pass has spent this many output tokens, in this run and earlier ones. */
  readonly budget?: number;
  readonly onProgress?: (done: number, total: number) => void | Promise<void>;
}

/** One kind of work on every item, saved item by item. */
export class Pass<T> {
  readonly entries = new Map<string, Entry<T>>();
  /** Why the last item that failed did. */
  failure: StepwiseError | undefined;
  readonly #results: ResultsFile;
  readonly #prefix: string;

  constructor(results: ResultsFile, name: string, schema: z.ZodType<T>) {
    this.#results = results;
    this.#prefix = `${name}/`;
    const Saved = z.object({ value: schema.optional(), dropped: DropReason.optional(), spent: Spent });
    for (const [key, saved] of results.found) {
      const entry = key.startsWith(this.#prefix) && Saved.safeParse(saved).data;
      if (entry) this.entries.set(key.slice(this.#prefix.length), entry);
    }
  }

  isDone(key: string): boolean {
    const entry = this.entries.get(key);
    return (entry?.value ?? entry?.dropped) !== undefined;
  }

  async run(
    keys: readonly string[],
    work: (key: string, meter: Meter) => Promise<T>,
    { concurrency, budget = Number.POSITIVE_INFINITY, onProgress }: PassOptions,
    signal: AbortSignal,
  ): Promise<void> {
    // Those that failed before go last, or a few that always fail would stop every run.
    const pending = keys
      .filter((key) => !this.isDone(key))
      .sort((a, b) => Number(this.entries.has(a)) - Number(this.entries.has(b)));
    const earlier = [...this.entries.values()].flatMap(({ spent }) => [spent.solver, spent.judge]);
    let tokens = sum(earlier.map((usage) => usage.completionTokens));
    let [done, failures] = [0, 0];

    const attempt = async (key: string, stop: AbortSignal): Promise<void> => {
      if (tokens >= budget || failures >= MOST_FAILURES) return;
      const spent = { solver: noUsage, judge: noUsage, ...this.entries.get(key)?.spent };
      const spend: Meter["spend"] = (model, usage) => {
        spent[model] = addUsage(spent[model], usage);
        tokens += usage.completionTokens;
      };
      const outcome = await work(key, { spend, signal: stop }).then(
        (value) => ({ value }),
        (error) => this.#outcomeOf(error),
      );
      this.#results.append(this.#prefix + key, { ...outcome, spent });
      this.entries.set(key, { ...outcome, spent });
      failures = this.isDone(key) ? 0 : failures + 1;
      await onProgress?.(++done, pending.length);
    };
    await runItems({ items: pending, work: attempt }, { concurrency }, signal);
  }

  #outcomeOf(error: unknown): Pick<Entry<T>, "dropped"> {
    if (error instanceof Dropped) return { dropped: error.reason };
    if (hasCode(error, "context_exceeded")) return { dropped: "too_long" };
    if (!hasCode(error, "solver_unavailable")) throw error;
    this.failure = error;
    return {};
  }
}
