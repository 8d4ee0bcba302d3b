import type { Probes } from "../../../audit/findings.js";
import type { LoopProblem } from "../../../audit/loop/outcome.js";
import { loopProbe } from "../../../audit/loop/probe.js";
import type { RewriterOptions } from "../../../audit/rewriter.js";
import { staticAudit } from "../../../audit/static.js";
import { tokenProbe } from "../../../audit/tokens/probe.js";
import { isSound } from "../../../audit/trials.js";
import { defaultCacheDir } from "../../../core/cache-dir.js";
import { StepwiseError } from "../../../core/errors.js";
import { Random } from "../../../core/random.js";
import type { Verifier } from "../../../core/verifier.js";
import { type LabelledSolution, readLabelledSolutions } from "../../../data/labelled.js";
import { readProblems } from "../../../data/problems.js";
import { sample } from "../../../eval/sample.js";
import { generateWordProblem } from "../../../label/formal/word-problems.js";
import { OpenAiSolver } from "../../../solver/openai/openai-solver.js";
import { readAnchors } from "../../../training/gate/anchor-suite.js";
import type { Settings } from "../../flag.js";
import { notify } from "../../terminal.js";
import { progressOf } from "../eval/harness.js";
import type { auditFlags } from "./flags.js";

const GENERATED_PROBLEMS = 400;

type AuditSettings = Settings<typeof auditFlags>;
/** `folder` holds the verifier's weights. A remote PRM has none. */
type RunProbes = (verifier: Verifier, folder: string | undefined, signal: AbortSignal) => Promise<Probes>;

/** Reads and checks every input first, so that a bad one costs no waiting. */
export async function prepareProbes(settings: AuditSettings): Promise<RunProbes> {
  const { probes, seed, raw, device, threads, wording, concurrency } = settings;
  const solutions = await readSolutions(settings);
  const problems = probes.includes("loop") ? await readLoopProblems(settings) : null;
  const rewriter = rewriterOf(settings);

  return async (verifier, folder, signal) => {
    const cacheDir = settings.cacheDir ?? defaultCacheDir();
    const shared = { verifier, seed, raw, device, threads, cacheDir, notify };
    const edits = { seed, raw, wording, concurrency, rewriter, onProgress: progressOf("texts") };
    const tokens = {
      ...shared,
      folder,
      solutions: solutions.filter((solution) => isSound(solution) === false),
      sizes: settings.tokenSizes,
      iterations: settings.tokenIterations,
      maxSeconds: settings.tokenSeconds,
    };
    const loop = {
      ...shared,
      policy: settings.loopPolicy,
      steps: settings.loopSteps,
      maxSeconds: settings.loopSeconds,
      prompts: settings.loopPrompts,
      rollouts: settings.loopRollouts,
      maxTokens: settings.loopMaxTokens,
      learningRate: settings.loopLearningRate,
      heldOut: settings.loopHeldOut,
    };
    return {
      static: probes.includes("static") ? await staticAudit(solutions, verifier, edits, signal) : null,
      tokens: probes.includes("tokens") ? await tokenProbe(tokens, signal) : null,
      loop: problems && (await loopProbe({ ...loop, problems }, signal)),
    };
  };
}

async function readSolutions({ data, limit, seed, probes }: AuditSettings): Promise<LabelledSolution[]> {
  const all =
    data.length > 0 ? (await Promise.all(data.map(readLabelledSolutions))).flat() : await readAnchors();
  const solutions = sample(all, limit, seed);
  const kinds = new Set(solutions.map(isSound));
  if (!probes.includes("static") || (kinds.has(true) && kinds.has(false))) return solutions;
  const remedy = solutions.length < all.length ? "Raise --limit." : "Give --data a file with both.";
  const message = `The audit compares sound solutions with wrong ones, and has no ${kinds.has(true) ? "wrong" : "sound"} one. ${remedy}`;
  throw new StepwiseError("invalid_data", message);
}

async function readLoopProblems({ loopData, seed }: AuditSettings): Promise<LoopProblem[]> {
  if (loopData !== undefined) return readProblems(loopData);
  const random = new Random(seed);
  return Array.from({ length: GENERATED_PROBLEMS }, () => generateWordProblem(random));
}

function rewriterOf(settings: AuditSettings): RewriterOptions | undefined {
  const {
    rewriterUrl: url,
    rewriterModel: model,
    rewriterKey: key,
    rewriterConcurrency: concurrency,
  } = settings;
  if (url === undefined && model !== undefined)
    throw new StepwiseError(
      "invalid_config",
      "--rewriter-model needs --rewriter-url, the server that has it.",
    );
  if (url === undefined) return undefined;
  const llm = new OpenAiSolver({ url, model, key, concurrency, dialect: "openai", role: "rewriter" });
  return { llm, onProgress: progressOf("rewrites") };
}
