import { z } from "zod";
import { Text } from "../core/verify-schema.js";
import { readReference } from "../math/answers/extract.js";
import { AnswerField, parseRow, withoutCalculatorNotes } from "./layout.js";
import { Recorded } from "./recorded.js";
import { readRows } from "./rows.js";

/** A problem with solutions sampled beforehand. */
export interface Pool {
  readonly problem: string;
  readonly answer: string;
  readonly candidates: readonly { readonly text: string; readonly recorded?: Recorded | null }[];
  readonly place?: string;
}

export const Candidate = z.preprocess(
  (candidate) => (typeof candidate === "string" ? { text: candidate } : candidate),
  z.object({ text: z.string().transform(withoutCalculatorNotes), recorded: Recorded.nullish() }),
);

const PoolRow = z.object({
  problem: Text,
  answer: AnswerField.transform(readReference),
  candidates: z.array(Candidate).min(1),
});

export async function readPools(path: string): Promise<Pool[]> {
  const unknown = 'has no candidates. Use rows such as {"problem", "answer", "candidates": [{"text"}]}.';
  return (await readRows(path)).map((row) => ({
    ...parseRow(row, { candidates: PoolRow }, unknown),
    place: row.place,
  }));
}
