import { z } from "zod";
import { Text } from "../core/verify-schema.js";
import { findLastBox } from "../math/answers/boxed.js";
import { AnswerField, type Layouts, parseRow } from "./layout.js";
import { readRows } from "./rows.js";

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
}

/** JEEBench's answer types, by their letters alone. */
const FORMS = new Map<string, AnswerForm>([
  ["mcq", "choice"],
  ["mcqmultiple", "choices"],
  ["integer", "integer"],
  ["numeric", "decimal"],
]);

const Fields = z.object({
  answer: AnswerField.nullish(),
  gold: AnswerField.nullish(),
  final_answer: z.union([AnswerField, z.array(AnswerField)]).nullish(),
  solution: z.union([z.string(), z.array(z.string())]).nullish(),
  answer_type: z.string().nullish(),
  type: z.string().nullish(),
  is_multiple_answer: z.boolean().nullish(),
  unit: z.string().nullish(),
});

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

export async function readProblems(path: string): Promise<Problem[]> {
  const unknown = 'has no problem. Use rows such as {"problem", "answer"}, or those of GSM8K or MATH.';
  return (await readRows(path)).map((row) => parseRow(row, LAYOUTS, unknown));
}

function toProblem(row: z.infer<typeof Fields> & { problem: string }, context: z.RefinementCtx): Problem {
  const given = [row.answer ?? row.gold ?? row.final_answer ?? []].flat().join(", ");
  const mark = given.lastIndexOf("####");
  const solution = [row.solution ?? given.slice(0, Math.max(mark, 0)).trim()].flat()[0];
  const answer = (mark < 0 ? given : given.slice(mark + 4).trim()) || findLastBox(solution ?? "")?.text;
  if (!answer) {
    const message = "is missing. Give it, or a `solution` that ends in \\boxed{}";
    context.addIssue({ code: "custom", path: ["answer"], message });
    return z.NEVER;
  }
  const type = (row.answer_type ?? row.type ?? "")
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^a-z]/g, "");
  return {
    problem: row.problem,
    answer,
    form: FORMS.get(type) ?? (row.is_multiple_answer ? "values" : "value"),
    ...(solution && { solution }),
    ...(row.unit && { unit: row.unit }),
  };
}
