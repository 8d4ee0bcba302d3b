import { z } from "zod";
import { StepwiseError } from "../../core/errors.js";
import { excerpt, validate } from "../../core/validate.js";
import { isCorrect, pose } from "../../data/answer-form.js";
import { type Problem, problemsIn } from "../../data/problems.js";
import { type Row, readRows } from "../../data/rows.js";

/** For a pool that gives no counts. */
const CHARACTERS_PER_TOKEN = 4;

const absent = <T>(value: T | null | undefined): T | undefined => value ?? undefined;

/** One whole solution, as the solver wrote it. */
export const Sample = z.object({
  text: z.string(),
  tokens: z.number().min(0).nullish().transform(absent).optional(),
  seconds: z.number().min(0).nullish().transform(absent).optional(),
  certainties: z.array(z.number()).nullish().transform(absent).optional(),
  cut: z.boolean().nullish().transform(absent).optional(),
});
export type Sample = z.infer<typeof Sample>;

/** `problem` is as the solver is given it. */
export interface Sampled extends Problem {
  readonly samples: readonly Sample[];
}

const PoolRow = z.object({
  candidates: z
    .array(z.preprocess((each) => (typeof each === "string" ? { text: each } : each), Sample))
    .min(1),
});

/** The problems of a file, each once. Those of a pool come with their samples, and the others with none. */
export async function readSampled(path: string, notify: (message: string) => void): Promise<Sampled[]> {
  const rows = await readRows(path);
  const isPool = rows.some(({ value }) => Object(value).candidates);
  const distinct = new Map<string, Sampled>();
  for (const [at, read] of problemsIn(rows, notify, ["candidates"]).entries()) {
    const { value, place } = rows[at] as Row;
    const problem = isPool ? read.problem : pose(read);
    const samples = isPool
      ? validate(PoolRow, value, { code: "invalid_data", subject: place }).candidates
      : [];
    const first = distinct.get(problem) ?? { ...read, problem, samples: [] };
    if (first.answer !== read.answer && !isCorrect(first, read.answer)) {
      const message = `${place} repeats a problem whose answer was \`${excerpt(first.answer)}\`, with another. Mend one of the rows.`;
      throw new StepwiseError("invalid_data", message);
    }
    distinct.set(problem, { ...first, samples: [...first.samples, ...samples] });
  }
  if (distinct.size < rows.length)
    notify(`Rows that repeat a problem count as one: ${rows.length} rows hold ${distinct.size}.`);
  return [...distinct.values()];
}

/** A row that `readSampled` and `eval pool` take. */
export function toPoolRow({ problem, answer, form, samples }: Sampled): object {
  return { problem, answer, ...(form === "decimal" && { answer_type: "Numeric" }), candidates: samples };
}

export function tokensOf({ tokens, text }: Sample): number {
  return tokens ?? Math.ceil(text.length / CHARACTERS_PER_TOKEN);
}
