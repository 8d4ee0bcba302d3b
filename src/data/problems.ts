import { z } from "zod";
import { Text } from "../core/verify-schema.js";
import { findLastBox } from "../math/answers/boxed.js";
import { AnswerField, type Layouts, parseRow } from "./layout.js";
import { letterAt, Options, placesOf } from "./options.js";
import { noteUnused, type Row, readRows } from "./rows.js";

/** How an answer is asked for and graded. A `decimal` is right within a tolerance, and a `value` only exactly. */
export type AnswerForm = "value" | "values" | "choice" | "choices" | "integer" | "decimal";

export interface Problem {
  readonly problem: string;
  readonly answer: string;
  /** The worked solution, where the row has one. GSM8K's keeps its calculator notes, and loses its `####` line. */
  readonly solution?: string;
  readonly form: AnswerForm;
  /** What `answer` counts, where it leaves its unit off. */
  readonly unit?: string;
  /** The text of the option whose letter is `answer`. */
  readonly option?: string;
}

/** JEEBench's answer types, by their letters alone. */
const FORMS = new Map<string, AnswerForm>([
  ["mcq", "choice"],
  ["mcqmultiple", "choices"],
  ["integer", "integer"],
  ["numeric", "decimal"],
]);

const Fields = z.object({
  answer: z.union([z.number(), AnswerField]).nullish(),
  answerKey: AnswerField.nullish(),
  answer_index: z.int().min(0).nullish(),
  gold: AnswerField.nullish(),
  final_answer: z.union([AnswerField, z.array(AnswerField)]).nullish(),
  solution: z.union([z.string(), z.array(z.string())]).nullish(),
  answer_type: z.string().nullish(),
  type: z.string().nullish(),
  is_multiple_answer: z.boolean().nullish(),
  unit: z.string().nullish(),
  options: Options.nullish(),
  choices: Options.nullish(),
});
type Fields = z.infer<typeof Fields> & { problem: string };

const Prm800kQuestion = z
  .object({ problem: Text, ground_truth_answer: AnswerField, ground_truth_solution: z.string().nullish() })
  .transform((row) => ({
    problem: row.problem,
    answer: row.ground_truth_answer,
    solution: row.ground_truth_solution,
  }));

export const LAYOUTS: Layouts<Problem> = {
  problem: Fields.extend({ problem: Text }).transform(toProblem),
  labeler: z
    .object({ question: Prm800kQuestion })
    .transform((row, context) => toProblem(row.question, context)),
  question: Fields.extend({ question: Text }).transform((row, context) =>
    toProblem({ ...row, problem: row.question }, context),
  ),
};

export async function readProblems(
  path: string,
  notify: (message: string) => void = () => {},
): Promise<Problem[]> {
  return problemsIn(await readRows(path), notify);
}

/** `others` are the fields that the caller reads itself. */
export function problemsIn(
  rows: readonly Row[],
  notify: (message: string) => void,
  others: readonly string[] = [],
): Problem[] {
  const unknown = 'has no problem. Use rows such as {"problem", "answer"}, or those of GSM8K or MATH.';
  const problems = rows.map((row) => parseRow(row, LAYOUTS, unknown));
  noteUnused(rows, ["id", ...others, ...Object.keys({ ...LAYOUTS, ...Fields.shape })], notify);
  return problems;
}

function toProblem(row: Fields, context: z.RefinementCtx): Problem {
  const refuse = (message: string): never => {
    context.addIssue({ code: "custom", path: ["answer"], message });
    return z.NEVER;
  };
  const given = [row.answer ?? row.gold ?? row.final_answer ?? row.answerKey ?? row.answer_index ?? []]
    .flat()
    .join(", ");
  const mark = given.lastIndexOf("####");
  const solution = [row.solution ?? given.slice(0, Math.max(mark, 0)).trim()].flat()[0];
  const answer = (mark < 0 ? given : given.slice(mark + 4).trim()) || findLastBox(solution ?? "")?.text;
  if (!answer) return refuse("is missing. Give it, or a `solution` that ends in \\boxed{}");
  const type = (row.answer_type ?? row.type ?? "")
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^a-z]/g, "");
  const form = FORMS.get(type) ?? (row.is_multiple_answer ? "values" : "value");
  const open = { problem: row.problem, answer, form, ...(solution && { solution }) };
  const options = row.options ?? row.choices ?? [];
  if (options.length === 0) return { ...open, ...(row.unit && { unit: row.unit }) };

  // MMLU's answer is a number that counts its `choices` from 0.
  const index = row.answer_index ?? (row.choices && typeof row.answer === "number" ? row.answer : undefined);
  const places = index === undefined ? placesOf(answer, options) : [index];
  const option = options[places[0] ?? -1]?.[1];
  if (option === undefined)
    return refuse(
      "names none of the options. Give the right one's letter or text, or an `answer_index` from 0",
    );
  return {
    ...open,
    problem: [row.problem.trim(), "", ...options.map(([, text], at) => `(${letterAt(at)}) ${text}`)].join(
      "\n",
    ),
    answer: places.map(letterAt).join(", "),
    ...(places.length > 1 ? { form: "choices" } : { form: form === "choices" ? form : "choice", option }),
  };
}
