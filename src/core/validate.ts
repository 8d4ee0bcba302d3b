import type { z } from "zod";
import { type ErrorCode, StepwiseError } from "./errors.js";
import { type CountLimit, limits as defaults, type Limits, requireWithin } from "./limits.js";

const QUOTED_LENGTH = 60;
const FIELDS_LISTED = 5;
const ITEMS_SEARCHED = 8;
/** Without `abortEarly`, a list of a million bad items makes a million issues. */
export const TO_FIRST_FAULT = { reportInput: true, abortEarly: true };

interface ValidateOptions {
  readonly code?: ErrorCode;
  readonly subject?: string;
  /** For the fields that are `limitedBy` one. */
  readonly limits?: Limits;
}

/** What is read here of a zod schema's definition. */
interface Definition {
  readonly innerType?: z.ZodType;
  readonly element?: z.ZodType;
  readonly options?: readonly z.ZodType[];
  readonly discriminator?: string;
  readonly shape?: Record<PropertyKey, z.ZodType>;
}

/** Parses `input`, or throws an error that names the first bad field and what would be right there. */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  { code = "invalid_request", subject = "The request", limits = defaults }: ValidateOptions = {},
): z.output<Schema> {
  requireCounts(schema, input, limits, []);
  const result = schema.safeParse(input, TO_FIRST_FAULT);
  if (result.success) return result.data;

  // A misspelt field also shows as a missing one, and the misspelling is the cause.
  const misspelt = schema
    .safeParse(clipped(input))
    .error?.issues.find(({ code }) => code === "unrecognized_keys");
  const issue = misspelt ?? (result.error.issues[0] as z.core.$ZodIssue);
  if (issue.code === "unrecognized_keys") {
    const unknown = issue.keys.slice(0, FIELDS_LISTED).map((key) => fieldName([...issue.path, key]));
    const known = fieldsAt(schema, input, issue.path);
    const remedy = known.length > 0 ? `Remove it, or use one of: ${known.join(", ")}.` : "Remove it.";
    const message = `${subject} has an unknown field: \`${unknown.join("`, `")}\`. ${remedy}`;
    throw new StepwiseError(code, message, { param: unknown[0] });
  }
  if (issue.path.length === 0) throw new StepwiseError(code, `${subject} ${describe(issue)}.`);
  const param = fieldName(issue.path);
  const tooLong = code === "invalid_request" && issue.code === "too_big" && issue.origin === "string";
  const message = `${subject} is not valid: \`${param}\` ${describe(issue)}.`;
  throw new StepwiseError(tooLong ? "limit_exceeded" : code, message, { param });
}

/** It comes before parsing, so the items of a list that is too long are never read. */
function requireCounts(
  schema: z.ZodType,
  input: unknown,
  limits: Limits,
  path: readonly PropertyKey[],
): void {
  const count = Array.isArray(input) ? input.length : typeof input === "number" ? input : undefined;
  const limit = count && (schema.meta()?.["x-limit"] as CountLimit | undefined);
  if (limit) requireWithin(limits, limit, count, fieldName(path));

  const { element, shape = {} } = schema.def as Definition;
  for (const inner of innerSchemas(schema, input)) requireCounts(inner, input, limits, path);
  if (element?.type === "object" && Array.isArray(input))
    for (const [index, item] of input.entries()) requireCounts(element, item, limits, [...path, index]);
  for (const [key, field] of Object.entries(shape)) {
    const value = Object(input)[key];
    if (value !== undefined) requireCounts(field, value, limits, [...path, key]);
  }
}

/** The start of each list, so that all the faults can be gathered cheaply. */
function clipped(input: unknown, depth = 4): unknown {
  if (typeof input !== "object" || input === null) return input;
  if (depth === 0) return null;
  if (Array.isArray(input)) return input.slice(0, ITEMS_SEARCHED).map((item) => clipped(item, depth - 1));
  return Object.fromEntries(Object.entries(input).map(([key, value]) => [key, clipped(value, depth - 1)]));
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

/** What a wrapper holds, or the members of a union that `input` may be. */
function innerSchemas(schema: z.ZodType, input: unknown): readonly z.ZodType[] {
  const { innerType, options = [], discriminator: key } = schema.def as Definition;
  if (innerType) return [innerType];
  return options.filter(
    (option) => !key || (option.def as Definition).shape?.[key]?.safeParse(Object(input)[key]).success,
  );
}

function fieldsAt(schema: z.ZodType | undefined, input: unknown, path: readonly PropertyKey[]): string[] {
  if (!schema) return [];
  const [inner, ...others] = innerSchemas(schema, input);
  if (inner) return others.length > 0 ? [] : fieldsAt(inner, input, path);
  const { shape = {}, element } = schema.def as Definition;
  const [key, ...rest] = path;
  return key === undefined ? Object.keys(shape) : fieldsAt(element ?? shape[key], Object(input)[key], rest);
}
