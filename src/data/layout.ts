import { z } from "zod";
import { StepwiseError } from "../core/errors.js";
import { validate } from "../core/validate.js";
import type { Row } from "./rows.js";

/** Each layout, under the field that gives it away. The first that fits is taken. */
export type Layouts<T> = Readonly<Record<string, z.ZodType<T>>>;

/** A known answer. Some sets write it as a number. */
export const AnswerField = z
  .union([z.string().regex(/\S/, "must not be blank"), z.number()])
  .transform((answer) => String(answer).trim());

/** `unknownLayout` finishes the sentence that starts with the row's place. */
export function parseRow<T>({ value, place }: Row, layouts: Layouts<T>, unknownLayout: string): T {
  // A table has no missing fields, only nulls.
  const layout = Object.entries(layouts).find(([field]) => (Object(value)[field] ?? null) !== null)?.[1];
  if (layout) return validate(layout, value, { code: "invalid_data", subject: place });
  throw new StepwiseError("invalid_data", `${place} ${unknownLayout}`);
}

/** Without GSM8K's `<<48/2=24>>`, which no solver writes and which gives the arithmetic away twice. */
export function withoutCalculatorNotes(text: string): string {
  return text.replace(/<<[^<>\n]{1,200}>>/g, "");
}
