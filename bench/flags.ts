import { parseArgs } from "node:util";
import { z } from "zod";
import { validate } from "../src/core/validate.js";

export const Count = z.coerce.number().int().min(1);

/** Each field of `schema` is a flag. One whose default is true or false takes no value. */
export function readFlags<Schema extends z.ZodObject>(schema: Schema, args: string[]): z.output<Schema> {
  const defaults = schema.parse({});
  const options = Object.keys(schema.shape).map(
    (name) => [name, { type: typeof defaults[name] === "boolean" ? "boolean" : "string" }] as const,
  );
  const { values } = parseArgs({ args, options: Object.fromEntries(options) });
  return validate(schema, { ...values }, { subject: "The command line" });
}
