/** A solution, whole or in part, as the solver wrote it. */
export interface Path {
  readonly problem: string;
  /** The solver's output so far, verbatim. An open path's text is empty or ends with its step separator. */
  readonly text: string;
  /** `open` can be extended, `finished` was ended by the solver, and `cut` ran into a token limit. */
  readonly state: "open" | "finished" | "cut";
  /** Output tokens spent on `text`. */
  readonly tokens: number;
}

export function rootPath(problem: string): Path {
  return { problem, text: "", state: "open", tokens: 0 };
}

export interface SolverUsage {
  readonly calls: number;
  readonly promptTokens: number;
  readonly completionTokens: number;
}

export const noUsage: SolverUsage = { calls: 0, promptTokens: 0, completionTokens: 0 };

export function addUsage(a: SolverUsage, b: SolverUsage): SolverUsage {
  return {
    calls: a.calls + b.calls,
    promptTokens: a.promptTokens + b.promptTokens,
    completionTokens: a.completionTokens + b.completionTokens,
  };
}

export interface ExtendOptions {
  readonly n: number;
  readonly until: "step" | "end";
  /** The most output tokens that each continuation may spend, retries included. */
  readonly maxTokens: number;
  readonly temperature: number;
  /** The continuations use `seed`, `seed + 1` and so on. */
  readonly seed?: number;
  /**
   * Told of all that is spent, by failed and cancelled calls too, before the continuation that spent it
   * settles. Each report adds to the earlier ones.
   */
  readonly onUsage: (usage: SolverUsage) => void;
}

export interface Solver {
  /** The model's name, as replies give it. */
  readonly name: string;
  /** For a solver that has to ask its server for `name`. It rejects as a continuation does. */
  findName?(signal: AbortSignal): Promise<string>;
  /**
   * Starts `n` continuations of an open path, each one step long or run to the end. They settle one by one,
   * so that a failure or a deadline costs only the samples that it hits. A continuation rejects with
   * `solver_unavailable`, with `context_exceeded` where the problem itself is too long, or with the signal's
   * reason promptly after an abort.
   */
  extend(path: Path, options: ExtendOptions, signal: AbortSignal): Promise<Path>[];
}
