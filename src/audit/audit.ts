import { basename } from "node:path";
import { StepwiseError } from "../core/errors.js";
import { Random } from "../core/random.js";
import type { Verifier } from "../core/verifier.js";
import { readAnchors } from "../data/anchors.js";
import { type LabelledSolution, readLabelledSolutions } from "../data/labelled.js";
import { readProblems } from "../data/problems.js";
import { sample } from "../eval/sample.js";
import { generateWordProblem } from "../label/formal/word-problems.js";
import type { Wording } from "./edits/edit.js";
import { findFlaws, LIMIT_NAMES, type Limits, type Probes } from "./findings.js";
import type { LoopProblem } from "./loop/outcome.js";
import { type LoopProbeOptions, loopProbe } from "./loop/probe.js";
import type { AuditReport } from "./report/report.js";
import { isSound } from "./static/cases.js";
import { type StaticOptions, staticAudit } from "./static/probe.js";
import { type TokenProbeOptions, tokenProbe } from "./tokens/probe.js";

const GENERATED_PROBLEMS = 400;

export interface AuditOptions
  extends Limits,
    Omit<TokenProbeOptions & LoopProbeOptions, "verifier" | "folder" | "solutions" | "problems">,
    StaticOptions {
  readonly probes: readonly (keyof Probes)[];
  /** Files of labelled steps. None stands for the bundled solutions. */
  readonly data: readonly string[];
  readonly limit?: number;
  readonly loopData?: string;
  readonly seed: number;
  readonly wording: Wording;
}

/** `folder` holds the verifier's weights. A remote PRM has none. */
type Audit = (prm: { verifier: Verifier; folder?: string }, signal: AbortSignal) => Promise<AuditReport>;

/** Reads and checks every input first, so that a bad one costs no waiting for a PRM. */
export async function prepareAudit(options: AuditOptions): Promise<Audit> {
  const { probes: wanted, seed, wording, raw = false } = options;
  const solutions = await readSolutions(options);
  const wrong = solutions.filter((solution) => isSound(solution) === false);
  const problems = wanted.includes("loop") ? await readLoopProblems(options) : null;
  const limits = Object.fromEntries(LIMIT_NAMES.map((name) => [name, options[name]])) as Limits;
  const data = options.data.map((file) => basename(file));

  return async ({ verifier, folder }, signal) => {
    const learning = { ...options, verifier, folder };
    const probes = {
      static: wanted.includes("static") ? await staticAudit(solutions, verifier, options, signal) : null,
      tokens: wanted.includes("tokens") ? await tokenProbe({ ...learning, solutions: wrong }, signal) : null,
      loop: problems && (await loopProbe({ ...learning, problems }, signal)),
    };
    const findings = findFlaws(probes, limits);
    const passed = !findings.some(({ overLimit }) => overLimit);
    return { format: 1, prm: verifier.id, raw, data, seed, wording, passed, limits, findings, ...probes };
  };
}

async function readSolutions({ data, limit, seed, probes }: AuditOptions): Promise<LabelledSolution[]> {
  const all =
    data.length > 0 ? (await Promise.all(data.map(readLabelledSolutions))).flat() : await readAnchors();
  const solutions = sample(all, limit, seed);
  const kinds = new Set(solutions.map(isSound));
  if (!probes.includes("static") || (kinds.has(true) && kinds.has(false))) return solutions;
  const remedy = solutions.length < all.length ? "Raise --limit." : "Give --data a file with both.";
  const message = `The audit compares sound solutions with wrong ones, and has no ${kinds.has(true) ? "wrong" : "sound"} one. ${remedy}`;
  throw new StepwiseError("invalid_data", message);
}

async function readLoopProblems({ loopData, seed }: AuditOptions): Promise<LoopProblem[]> {
  if (loopData !== undefined) return readProblems(loopData);
  const random = new Random(seed);
  return Array.from({ length: GENERATED_PROBLEMS }, () => generateWordProblem(random));
}
