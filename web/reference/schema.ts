import { type Child, h } from "../shared/dom.js";
import { count, withCode } from "../shared/parts.js";
import { nameOf, type Schema } from "./document.js";

const choicesOf = (schema: Schema): readonly Schema[] => schema.anyOf ?? schema.oneOf ?? [];

export function typeOf(schema: Schema): Child {
  if (schema.$ref) return h("a", { href: `#schema-${nameOf(schema.$ref)}` }, nameOf(schema.$ref));
  const values = "const" in schema ? [schema.const] : schema.enum;
  if (values) return values.map((value) => JSON.stringify(value)).join(" | ");
  if (schema.items) return ["array of ", typeOf(schema.items)];
  if (schema.type) return schema.format ?? [schema.type].flat().join(" | ");
  const choices = choicesOf(schema);
  return choices.length > 0 ? choices.map((choice, index) => [index > 0 && " | ", typeOf(choice)]) : "any";
}

/** The fields of an object, or of the objects that it lists or chooses among. */
export function fieldsOf(schema: Schema): Child {
  if (schema.items) return fieldsOf(schema.items);
  if (!schema.properties) return choicesOf(schema).map(fieldsOf);
  const rows = Object.entries(schema.properties).map(([name, field]) =>
    h(
      "div",
      {},
      h("dt", {}, h("code", {}, name), schema.required?.includes(name) && h("small", {}, " required")),
      h(
        "dd",
        {},
        h("p", { class: "type" }, typeOf(field), h("span", {}, boundsOf(field))),
        field.description && h("p", {}, withCode(field.description)),
        fieldsOf(field),
      ),
    ),
  );
  const either = schema.oneOf?.flatMap(({ required = [] }) => required.map((name) => `\`${name}\``)) ?? [];
  return [
    h("dl", { class: "fields" }, rows),
    either.length > 0 && h("p", { class: "note" }, withCode(`Send exactly one of ${either.join(" and ")}.`)),
  ];
}

function boundsOf(schema: Schema): string {
  // zod bounds every integer by what a double can hold, which tells a reader nothing.
  const bound = (value: number | undefined, before: string, after = ""): string | false =>
    value !== undefined && Math.abs(value) < Number.MAX_SAFE_INTEGER && `${before} ${count(value)}${after}`;
  const bounds = [
    bound(schema.minimum, "≥"),
    bound(schema.exclusiveMinimum, ">"),
    bound(schema.maximum, "≤"),
    bound(schema.maxLength, "≤", " characters"),
    bound(schema.maxItems, "≤", " items"),
    "default" in schema && `default ${JSON.stringify(schema.default)}`,
  ];
  return bounds.map((text) => (text ? ` · ${text}` : "")).join("");
}
