import { type Child, h } from "../shared/dom.js";
import { facts, withCode } from "../shared/parts.js";
import { type Message, nameOf, type OpenApi, type Operation } from "./document.js";
import { fieldsOf, typeOf } from "./schema.js";

export function signature(method: string, path: string): Child {
  return [h("span", { class: `method ${method}` }, method.toUpperCase()), " ", h("code", {}, path)];
}

export function operationCard(title: Child, operation: Operation, { components }: OpenApi): HTMLElement {
  const { operationId, summary, security = [], parameters = [], requestBody, responses } = operation;
  const keys = security.flatMap(Object.keys).map((name) => `\`--${name.replace(/Key$/, "-key")}\``);
  const bodies = Object.values(requestBody?.content ?? {}).map(({ schema }) =>
    fieldsOf((schema.$ref && components.schemas[nameOf(schema.$ref)]) || schema),
  );
  const replies = Object.entries(responses);
  const errors = replies.filter(([status]) => Number(status) >= 400);
  return h(
    "article",
    { class: "card entry", id: operationId, tabindex: -1 },
    h("h3", {}, title),
    h("p", {}, withCode(`${summary}.`)),
    facts({
      Key: keys.length > 0 ? withCode(keys.join(" or ")) : "none",
      Parameters: parameters.length > 0 && withCode(parameters.map(({ name }) => `\`${name}\``).join(", ")),
    }),
    requestBody && [h("h4", {}, requestBody.required ? "Body" : "Body (optional)"), bodies],
    replies.filter(([status]) => Number(status) < 400).map(([status, message]) => reply(status, message)),
    errors.length > 0 && [
      h("h4", {}, "Errors"),
      h("p", { class: "type" }, typeOf({ $ref: "ErrorBody" })),
      h(
        "ul",
        { class: "errors" },
        errors.map(([status, { description = "" }]) => h("li", {}, `${status} `, withCode(description))),
      ),
    ],
  );
}

function reply(status: string, { content = {} }: Message): Child {
  const forms = Object.entries(content).map(([mediaType, { schema }]) => [
    h("p", { class: "type" }, typeOf(schema), h("span", {}, ` · ${mediaType}`)),
    schema.description && h("p", {}, withCode(schema.description)),
    fieldsOf(schema),
  ]);
  return [h("h4", {}, `Reply ${status}`), forms];
}
