import type { z } from "zod";
import { type ErrorCode, StepwiseError } from "./errors.js";

const QUOTED_LENGTH = 60;
const FIELDS_LISTED = 5;

/** Parses `input`, or throws an error that names the first bad field and what would be right there. */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  { code = "invalid_request", subject = "The request" }: { code?: ErrorCode; subject?: string } = {},
): z.output<Schema> {
  const result = schema.safeParse(input, { reportInput: true });
  if (result.success) return result.data;

  const { issues } = result.error;
  // A misspelt field also shows as a missing one, and the misspelling is the cause.
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? (issues[0] as z.core.$ZodIssue);
  if (issue.code === "unrecognized_keys") {
    const unknown = issue.keys.slice(0, FIELDS_LISTED).map((key) => fieldName([...issue.path, key]));
    const known = fieldsAt(schema, issue.path);
    const remedy = known.length > 0 ? `Remove it, or use one of: ${known.join(", ")}.` : "Remove it.";
    const message = `${subject} has an unknown field: \`${unknown.join("`, `")}\`. ${remedy}`;
    throw new StepwiseError(code, message, { param: unknown[0] });
  }
  if (issue.path.length === 0) throw new StepwiseError(code, `${subject} ${describe(issue)}.`);
  const param = fieldName(issue.path);
  throw new StepwiseError(code, `${subject} is not valid: \`${param}\` ${describe(issue)}.`, { param });
}

/** Someone else's text, short enough to go in a message. */
export function excerpt(text: string): string {
  return text.length > QUOTED_LENGTH ? `${text.slice(0, QUOTED_LENGTH)}…` : text;
}

function fieldName(path: readonly PropertyKey[]): string {
  const parts = path.map((key) => (typeof key === "number" ? `[${key}]` : `.${excerpt(String(key))}`));
  return parts.join("").replace(/^\./, "");
}

function describe(issue: z.core.$ZodIssue): string {
  switch (issue.code) {
    case "invalid_type":
      return issue.input === undefined
        ? `is missing. Give ${nameOfType(issue.expected)}`
        : `must be ${nameOfType(issue.expected)}, not ${nameOfType(typeOf(issue.input))}`;
    case "invalid_value":
      return `must be one of: ${issue.values.map(String).join(", ")}`;
    case "invalid_union": {
      const types = issue.errors
        .flat()
        .flatMap((inner) => (inner.code === "invalid_type" ? inner.expected : []));
      return types.length > 0 ? `must be ${types.map(nameOfType).join(" or ")}` : issue.message;
    }
    case "too_big":
      return bound(issue.origin, issue.inclusive === false ? "less than" : "at most", issue.maximum);
    case "too_small":
      return bound(issue.origin, issue.inclusive === false ? "more than" : "at least", issue.minimum);
    default:
      return issue.message.replace(/\.$/, "");
  }
}

function bound(origin: string, relation: string, limit: number | bigint): string {
  const unit = { string: "character", array: "item" }[origin];
  return unit
    ? `must hold ${relation} ${limit} ${unit}${limit === 1 ? "" : "s"}`
    : `must be ${relation} ${limit}`;
}

function typeOf(value: unknown): string {
  return value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
}

function nameOfType(type: string): string {
  const names: Record<string, string> = {
    array: "a list",
    boolean: "true or false",
    int: "a whole number",
    null: "null",
    object: "an object",
  };
  return names[type] ?? `a ${type}`;
}

function fieldsAt(schema: z.ZodType | undefined, path: readonly PropertyKey[]): string[] {
  const definition = schema?.def as
    | { innerType?: z.ZodType; shape?: Record<PropertyKey, z.ZodType> }
    | undefined;
  if (definition?.innerType) return fieldsAt(definition.innerType, path);
  const [key, ...rest] = path;
  return key === undefined ? Object.keys(definition?.shape ?? {}) : fieldsAt(definition?.shape?.[key], rest);
}
