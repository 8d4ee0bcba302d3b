import { z } from "zod";
import { StepwiseError } from "../core/errors.js";
import { limits } from "../core/limits.js";
import { validate } from "../core/validate.js";
import { Text } from "../core/verify-schema.js";
import { pose } from "../data/answer-form.js";
import { checkJournalFormat } from "../data/journal.js";
import { parseRow, withoutCalculatorNotes } from "../data/layout.js";
import { Candidate } from "../data/pools.js";
import { LAYOUTS, type Problem } from "../data/problems.js";
import { type Row, readRows } from "../data/rows.js";

/** One solution to label. */
export interface Item {
  readonly problem: string;
  readonly gold?: Problem;
  /** Its steps, its text, or which of the solver's samples it is. */
  readonly work: readonly string[] | string | number;
}

export interface InputOptions {
  /** Sample this many solutions of each problem, in place of any that are given. */
  readonly samples?: number;
  readonly needsAnswer: boolean;
}

const Steps = z.array(z.string().max(limits.textLength)).max(limits.steps).nullish();
const Question = z.looseObject({ problem: Text.nullish(), question: Text.nullish(), prompt: Text.nullish() });
const Work = z.object({
  steps: Steps,
  completions: Steps,
  candidates: z.array(Candidate).nullish(),
  solution: z.string().max(limits.textLength).nullish(),
});

export async function readItems(path: string, options: InputOptions): Promise<Item[]> {
  const rows = await readRows(path);
  for (const row of rows) checkJournalFormat(row);
  return rows.flatMap((row) => itemsOf(row, options));
}

function itemsOf({ value, place }: Row, { samples, needsAnswer }: InputOptions): Item[] {
  const blame = { code: "invalid_data", subject: place } as const;
  const fields = validate(Question, value, blame);
  const problem = fields.problem ?? fields.question ?? fields.prompt;
  if (!problem) {
    const message = `${place} has no problem. Use rows such as {"problem", "answer", "steps"}.`;
    throw new StepwiseError("invalid_data", message);
  }
  const given = samples === undefined ? validate(Work, value, blame) : {};
  const hasAnswer = (fields.answer ?? fields.gold ?? fields.final_answer ?? null) !== null;
  // A reference solution's box can stand in for the answer, but a solution cannot be graded against its own.
  if (needsAnswer && !hasAnswer && samples === undefined) {
    const message = `${place} has no \`answer\`, which rollouts are graded against. Add it, or use \`label judge\`. If its \`solution\` is a reference, pass --samples.`;
    throw new StepwiseError("invalid_data", message);
  }
  const gold =
    needsAnswer || hasAnswer ? parseRow({ value: { ...fields, problem }, place }, LAYOUTS, "") : undefined;

  const steps = given.steps ?? given.completions;
  const solution = samples === undefined ? (given.solution ?? gold?.solution) : undefined;
  const works =
    (steps && [steps]) ??
    given.candidates?.map(({ text }) => text) ??
    (solution === undefined ? [...Array(samples ?? 1).keys()] : [withoutCalculatorNotes(solution)]);
  return works.map((work) => ({
    problem: gold ? pose(gold) : problem.trim(),
    gold: gold && { ...gold, solution: undefined },
    work,
  }));
}
