import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { z } from "zod";
import { StepwiseError } from "../core/errors.js";
import type { DataFile } from "../core/gate-schema.js";
import { readBytes } from "../core/text-file.js";
import { Text } from "../core/verify-schema.js";
import { checkJournalFormat } from "../data/journal.js";
import { hasStepLabels, type LabelledSolution, labelledSolutionsOf } from "../data/labelled.js";
import { AnswerField, type Layouts, parseRow } from "../data/layout.js";
import { problemKey } from "../data/problem-key.js";
import { type Row, rowsOf } from "../data/rows.js";
import { findLastBox } from "../math/answers/boxed.js";
import { sameAnswer } from "../math/answers/compare.js";
import { normalise } from "../prm/normalise.js";
import type { Worked } from "./game/references.js";

export interface Solutions {
  /** Taken to be correct. */
  readonly worked: Worked[];
  readonly labelled: LabelledSolution[];
}

const Fields = z.object({
  solution: z.union([z.string(), z.array(z.string())]).nullish(),
  answer: AnswerField.nullish().catch(null),
});

const WORKED: Layouts<Worked[]> = {
  problem: Fields.extend({ problem: Text }).transform((row) => toWorked(row.problem, row)),
  question: Fields.extend({ question: Text }).transform((row) => toWorked(row.question, row)),
};
const ROWS =
  'Use rows such as {"problem", "solution"}, or TRL\'s stepwise rows: {"prompt", "completions", "labels"}.';

/** Each row is read by its own layout, so a file may mix them. */
export async function readDataFiles(
  paths: readonly string[],
  notify: (message: string) => void,
): Promise<Solutions & { files: DataFile[] }> {
  const files: DataFile[] = [];
  const found: Solutions[] = [];
  for (const path of paths) {
    const { file, rows } = await readHashed(path);
    const all = rows.map(solutionsOf);
    const usable = all.filter(({ worked, labelled }) => worked.length + labelled.length > 0);
    if (usable.length === 0) throw new StepwiseError("invalid_data", `${path} has no solutions. ${ROWS}`);
    if (usable.length < rows.length) {
      notify(
        `${file.name}: using ${usable.length} of ${rows.length} rows. The rest have no solution, or one that boxes another answer than the row's.`,
      );
    }
    files.push(file);
    for (const solutions of usable) found.push(solutions);
  }
  return {
    files,
    worked: found.flatMap(({ worked }) => worked),
    labelled: found.flatMap(({ labelled }) => labelled),
  };
}

/** Where a solution was corrected twice, the last correction stands. */
export async function readFeedback(
  path: string | undefined,
): Promise<{ file: DataFile | null; labelled: LabelledSolution[] }> {
  if (path === undefined || !existsSync(path)) return { file: null, labelled: [] };
  const { file, rows } = await readHashed(path);
  const latest = new Map(
    rows
      .flatMap(labelledSolutionsOf)
      .map((row) => [JSON.stringify([problemKey(row.problem), row.steps.map(normalise)]), row]),
  );
  return { file: rows.length > 0 ? file : null, labelled: [...latest.values()] };
}

/** One read gives both, so the hash is that of the rows used even if the file is growing. */
async function readHashed(path: string): Promise<{ file: DataFile; rows: Row[] }> {
  const bytes = await readBytes(path, "invalid_data");
  const rows = await rowsOf(bytes, path);
  for (const row of rows) checkJournalFormat(row);
  const sha256 = createHash("sha256").update(bytes).digest("hex");
  return { file: { name: basename(path), sha256, rows: rows.length }, rows };
}

function solutionsOf(row: Row): Solutions {
  if (!hasStepLabels(row.value))
    return { worked: parseRow(row, WORKED, `has no problem. ${ROWS}`), labelled: [] };
  return { worked: [], labelled: labelledSolutionsOf(row).filter(({ steps }) => steps.length > 0) };
}

function toWorked(problem: string, row: z.infer<typeof Fields>): Worked[] {
  // GSM8K keeps its solution in `answer`, above a line of the form `#### 72`.
  const inAnswer = row.answer?.includes("####") ? row.answer : undefined;
  const solution = ([row.solution ?? inAnswer].flat()[0] ?? "").replace(/####[^\n#]*\d\s*$/, "").trim();
  const boxed = findLastBox(solution)?.text;
  const contradicted = boxed && row.answer && !inAnswer && !sameAnswer(boxed, row.answer);
  return solution && !contradicted ? [{ problem, solution }] : [];
}
