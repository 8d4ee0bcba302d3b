import { checkSolution } from "../../src/checks/check-solution.js";
import { withCorrections } from "../../src/checks/corrections.js";
import { StepwiseError } from "../../src/core/errors.js";
import { Random } from "../../src/core/random.js";
import type { ExtendOptions, Path, Solver } from "../../src/core/solver.js";
import type { Verifier } from "../../src/core/verifier.js";
import type { Verification, VerifyRequest } from "../../src/core/verify-schema.js";
import { extractAnswer } from "../../src/math/answers/extract.js";
import { splitSteps } from "../../src/math/steps/split.js";

/** The fakes count each word as a token. */
export function countTokens(text: string): number {
  return text.match(/\S+/g)?.length ?? 0;
}

export interface Turn {
  /** The solution so far. */
  text: string;
  /** The number of paragraphs in it. */
  depth: number;
  /** Which continuation this is, of all that the solver was asked for. */
  sample: number;
  /** Seeded by the continuation's seed, or else by `sample`. */
  random: Random;
}

/** Gives the next paragraph. One that ends with a blank line leaves the path open, and any other ends it. */
export type Script = (turn: Turn) => string;

/** Continuation `i` writes `solutions[i]`, round and round. Below the root, it follows the first that fits. */
export function replay(...solutions: string[]): Script {
  return ({ text, sample }) => {
    const turned = solutions.map((_, index) => solutions[(sample + index) % solutions.length] ?? "");
    const rest = turned.find((solution) => solution.startsWith(text))?.slice(text.length) ?? "";
    const end = rest.indexOf("\n\n");
    return end < 0 ? rest : rest.slice(0, end + 2);
  };
}

export function solverDown(): StepwiseError {
  return new StepwiseError("solver_unavailable", "The fake solver is down.");
}

/** Keeps the `Solver` contract, writes what its script says and records its calls. */
export class FakeSolver implements Solver {
  name = "fake-solver";
  readonly calls: { path: Path; options: ExtendOptions }[] = [];
  samples = 0;
  tokens = 0;
  running = 0;
  mostRunning = 0;
  readonly #script: Script;
  readonly #delay: (sample: number) => number;

  /** `delay` gives each continuation's milliseconds. */
  constructor(script: Script, delay: (sample: number) => number = () => 0) {
    this.#script = script;
    this.#delay = delay;
  }

  extend(path: Path, options: ExtendOptions, signal: AbortSignal): Promise<Path>[] {
    if (path.state !== "open") throw new Error("Only an open path can be extended.");
    if (options.n < 1 || options.maxTokens < 1) throw new Error("A call must ask for something.");
    this.calls.push({ path, options });
    return Array.from({ length: options.n }, async (_, index) => {
      const sample = this.samples++;
      const random = new Random(options.seed === undefined ? sample : options.seed + index);
      let completionTokens = 0;
      this.mostRunning = Math.max(this.mostRunning, ++this.running);
      try {
        await pause(this.#delay(sample), signal);
        const longer = this.#write(path, options, sample, random);
        completionTokens = longer.tokens - path.tokens;
        return longer;
      } finally {
        this.running--;
        this.tokens += completionTokens;
        options.onUsage({
          calls: 1,
          promptTokens: countTokens(path.problem) + path.tokens,
          completionTokens,
        });
      }
    });
  }

  #write(path: Path, { until, maxTokens }: ExtendOptions, sample: number, random: Random): Path {
    const limit = path.tokens + maxTokens;
    let { text, tokens } = path;
    for (let depth = text.split("\n\n").length - 1; ; depth++) {
      const step = this.#script({ text, depth, sample, random });
      if (tokens + countTokens(step) > limit) {
        const words = step.match(/\S+\s*/g)?.slice(0, limit - tokens) ?? [];
        return { ...path, text: text + words.join("").trimEnd(), tokens: limit, state: "cut" };
      }
      text += step;
      tokens += countTokens(step);
      if (!step.endsWith("\n\n")) return { ...path, text, tokens, state: "finished" };
      if (until === "step") return { ...path, text, tokens, state: "open" };
      if (step.trim() === "") return { ...path, text, tokens, state: "finished" };
    }
  }
}

interface FakeVerifierOptions {
  /** By default a step scores what it says in brackets, as in `[0.3]`, and otherwise 0.9. */
  score?: (step: string) => number;
  contextTokens?: number;
  /** Whether the real exact checks run, in this thread, and cap a step's score. */
  checks?: boolean;
  /** Each call's milliseconds. */
  delay?: (call: number) => number;
}

const aggregates = {
  min: (scores: number[]) => Math.min(...scores),
  last: (scores: number[]) => scores.at(-1) ?? 0,
  product: (scores: number[]) => scores.reduce((a, b) => a * b),
  mean: (scores: number[]) => scores.reduce((a, b) => a + b) / scores.length,
};

/** Splits steps and reads answers as the real verifier does, scores by script and records its calls. */
export class FakeVerifier implements Verifier {
  readonly id = "fake-prm@1";
  readonly calls: VerifyRequest[] = [];
  tokens = 0;
  running = 0;
  readonly check: Verifier["check"];
  readonly #options: FakeVerifierOptions;

  constructor(options: FakeVerifierOptions = {}) {
    this.#options = options;
    if (options.checks)
      this.check = async ({ problem, steps, context }) =>
        withCorrections(steps, checkSolution(problem, steps, context));
  }

  async verify(request: VerifyRequest, signal: AbortSignal): Promise<Verification> {
    const { score = statedScore, contextTokens = Number.POSITIVE_INFINITY, delay } = this.#options;
    this.running++;
    const call = this.calls.push(request) - 1;
    await pause(delay?.(call) ?? 0, signal).finally(() => this.running--);

    const split = request.steps?.map((text) => ({ text })) ?? splitSteps(request.solution ?? "");
    const texts = split.map((step) => step.text);
    const tokens = countTokens(texts.join(" "));
    if (split.length === 0) throw new StepwiseError("invalid_request", "The solution holds no step.");
    if (tokens > contextTokens) throw new StepwiseError("context_exceeded", "The solution is too long.");
    this.tokens += tokens;

    const checks = this.check
      ? withCorrections(texts, checkSolution(request.problem, texts))
      : texts.map(() => []);
    const refuted = checks.map((found) => found.some(({ status }) => status === "refuted"));
    const scores = texts.map((text, index) => (refuted[index] ? 0.01 : score(text)));
    const firstError = scores.findIndex((value) => value < 0.5);
    const answer = extractAnswer(texts);
    return {
      prm: this.id,
      verdict: refuted.includes(true)
        ? "refuted"
        : firstError >= 0
          ? "suspect"
          : answer
            ? "no_error_found"
            : "incomplete",
      score: aggregates[request.aggregate ?? "min"](scores),
      threshold: 0.5,
      abstained: false,
      trust: 1,
      off_topic: false,
      first_error: firstError >= 0 ? firstError : null,
      first_refuted: refuted.includes(true) ? refuted.indexOf(true) : null,
      answer: answer?.text ?? null,
      answer_marked: answer?.marked ?? false,
      steps: split.map((step, index) => ({
        ...step,
        score: scores[index],
        model_score: score(step.text),
        checks: checks[index],
      })),
      usage: { prm_tokens: tokens, cached_tokens: 0 },
    };
  }
}

function statedScore(step: string): number {
  return Number(/\[(0\.\d+)\]/.exec(step)?.[1] ?? 0.9);
}

/** Uses the global timer, which fake timers replace. */
async function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  if (milliseconds === 0) return;
  await new Promise<void>((resolve, reject) => {
    const timer = setTimeout(resolve, milliseconds);
    signal.addEventListener("abort", () => {
      clearTimeout(timer);
      reject(signal.reason);
    });
  });
}
