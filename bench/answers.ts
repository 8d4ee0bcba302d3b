/**
 * Grades every candidate of some pools, with Stepwise and with math-verify, and says how often they agree.
 *
 *   npx tsx bench/answers.ts POOL.jsonl... [--disagreements] [--verdicts FOLDER] [--python PATH]
 */
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { Command } from "commander";
import { z } from "zod";
import { packagePath } from "../src/core/package-path.js";
import { sameAnswer } from "../src/math/answers/compare.js";
import { extractAnswer, readReference } from "../src/math/answers/extract.js";
import { splitSteps } from "../src/math/steps/split.js";
import { ensurePython } from "../src/python/environment.js";

const PoolRow = z.object({ answer: z.string(), candidates: z.array(z.object({ text: z.string() })) });
const Verdict = z.object({ correct: z.boolean(), extracted: z.string().nullable() });
type Verdict = z.infer<typeof Verdict>;

interface Candidate {
  answer: string;
  text: string;
}

const command = new Command()
  .argument("<pools...>", "JSON Lines of {answer, candidates: [{text}]}")
  .option("--disagreements", "print each disagreement")
  .option("--verdicts <folder>", "keep math-verify's verdicts here, and reuse them")
  .option("--python <path>", "an interpreter that has math-verify")
  .parse();
const options = command.opts<{ disagreements?: true; verdicts?: string; python?: string }>();

function parseLines<T>(lines: string, schema: z.ZodType<T>): T[] {
  return lines.split("\n").flatMap((line) => (line.trim() ? [schema.parse(JSON.parse(line))] : []));
}

function gradeOurs({ answer, text }: Candidate): Verdict {
  const extracted = extractAnswer(splitSteps(text).map((step) => step.text))?.text ?? null;
  return { correct: extracted !== null && sameAnswer(extracted, readReference(answer)), extracted };
}

async function gradeTheirs(candidates: readonly Candidate[]): Promise<Verdict[]> {
  const input = candidates.map((candidate) => `${JSON.stringify(candidate)}\n`).join("");
  const saved = options.verdicts && join(options.verdicts, createHash("sha256").update(input).digest("hex"));
  if (saved && existsSync(saved)) return parseLines(readFileSync(saved, "utf8"), Verdict);

  const python = options.python ?? (await ensurePython({ dev: true, notify: console.error }));
  const script = packagePath("bench/peers/math_verify_peer.py");
  const output = execFileSync(python, [script], { input, encoding: "utf8", maxBuffer: Infinity });
  if (saved) writeFileSync(saved, output);
  return parseLines(output, Verdict);
}

async function comparePool(path: string): Promise<Record<string, number>> {
  const candidates = parseLines(readFileSync(path, "utf8"), PoolRow).flatMap(({ answer, candidates }) =>
    candidates.map(({ text }) => ({ answer, text })),
  );
  const theirs = await gradeTheirs(candidates);
  const started = performance.now();
  const graded = candidates.map((candidate, index) => ({
    ...candidate,
    ours: gradeOurs(candidate),
    peer: theirs[index],
  }));
  const elapsed = performance.now() - started;

  const disputed = graded.filter(({ ours, peer }) => ours.correct !== peer?.correct);
  if (options.disagreements) {
    for (const { text, ...verdicts } of disputed)
      console.log(JSON.stringify({ ...verdicts, ending: text.slice(-120) }));
  }
  return {
    candidates: graded.length,
    "agree, %": Number((100 * (1 - disputed.length / graded.length)).toFixed(2)),
    "only we accept": disputed.filter(({ ours }) => ours.correct).length,
    "only math-verify accepts": disputed.filter(({ ours }) => !ours.correct).length,
    "our ms each": Number((elapsed / graded.length).toFixed(2)),
  };
}

if (options.verdicts) mkdirSync(options.verdicts, { recursive: true });
const table: Record<string, Record<string, number>> = {};
for (const path of command.args) table[basename(path, ".jsonl")] = await comparePool(path);
console.table(table);
