import type { Chat } from "../../../core/chat.js";
import type { JudgeOptions } from "../../../label/by-judge.js";
import type { Sampling } from "../../../label/solutions.js";
import type { Setup } from "../../../label/store.js";
import { EmbeddedSolver } from "../../../solver/embedded/embedded-solver.js";
import { OpenAiSolver } from "../../../solver/openai/openai-solver.js";
import type { Settings } from "../../flag.js";
import { asSolverFlags, createSolver } from "../../open-models.js";
import type { judgeFlags, labelFlags } from "./flags.js";

type LabelSettings = Settings<typeof labelFlags>;
type JudgeSettings = LabelSettings & Settings<typeof judgeFlags>;
type Llm = ReturnType<typeof createSolver>;

/** The LLMs of one run. None is called or loaded until it is needed. */
export class Llms {
  readonly sampling: Sampling;
  readonly #settings: LabelSettings;
  readonly #solver: Llm;
  #judge: Llm | undefined;

  constructor(settings: LabelSettings) {
    const { temperature, maxSampleTokens: maxTokens, seed } = settings;
    this.#settings = asSolverFlags(settings);
    this.#solver = createSolver(settings);
    this.sampling = { solver: this.#solver, temperature, maxTokens, seed };
  }

  judging(settings: JudgeSettings): JudgeOptions {
    this.#judge ??= this.#createJudge(asSolverFlags(settings));
    return { judge: this.#judge, maxTokens: settings.judgeMaxTokens, seed: settings.seed };
  }

  /** A model is known by its name. Its URL may change between runs, and may hold a secret. */
  async solverSetup(signal: AbortSignal): Promise<Setup> {
    return {
      "the solver": await nameOf(this.#solver, signal),
      "--solver-dialect": this.#settings.solverDialect,
      "--temperature": this.sampling.temperature,
      "--max-sample-tokens": this.sampling.maxTokens,
    };
  }

  async judgeSetup(settings: JudgeSettings, signal: AbortSignal): Promise<Setup> {
    const { judge, maxTokens } = this.judging(settings);
    return { "the judge": await nameOf(judge, signal), "--judge-max-tokens": maxTokens };
  }

  async close(): Promise<void> {
    for (const llm of new Set([this.#solver, this.#judge]))
      if (llm instanceof EmbeddedSolver) await llm.close();
  }

  #createJudge(settings: JudgeSettings): Llm {
    const { judgeUrl, judgeModel: model, judgeKey: key, judgeConcurrency: concurrency } = settings;
    // The solver's key goes to the solver's server only.
    if (judgeUrl !== undefined)
      return new OpenAiSolver({ url: judgeUrl, model, key, concurrency, dialect: "openai", role: "judge" });
    const { solverUrl: url, solverModel, solverKey } = settings;
    if (url === undefined) return model ? createSolver({ ...settings, solverModel: model }) : this.#solver;
    if ((model ?? key ?? concurrency) === undefined) return this.#solver;
    const shared = { url, model: model ?? solverModel, key: key ?? solverKey };
    return new OpenAiSolver({ ...shared, concurrency, dialect: "openai", role: "judge" });
  }
}

/** The embedded LLM may fall back to another model, and so knows its name only once it has run. */
async function nameOf(llm: Chat, signal: AbortSignal): Promise<string> {
  if (llm.findName) return llm.findName(signal);
  await llm.chat([{ role: "user", content: "Hello." }], { maxTokens: 1, temperature: 0 }, signal);
  return llm.name;
}
