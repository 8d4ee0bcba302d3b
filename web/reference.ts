import type { OpenApi } from "./reference/document.js";
import { operationCard, signature } from "./reference/operation.js";
import { fieldsOf, typeOf } from "./reference/schema.js";
import { byId, type Child, fill, h } from "./shared/dom.js";
import { withCode } from "./shared/parts.js";

function show(api: OpenApi): void {
  const operations = Object.entries(api.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ method, path, operation })),
  );
  const schemas = Object.entries(api.components.schemas);
  const link = (id: string, label: Child): HTMLElement => h("li", {}, h("a", { href: `#${id}` }, label));
  const routeLinks = operations.map((each) =>
    link(each.operation.operationId, signature(each.method, each.path)),
  );

  fill(byId("about"), `${api.info.description} Version ${api.info.version}.`);
  fill(byId("contents"), h("ul", {}, routeLinks, link("schemas", "Schemas")));
  fill(
    byId("entries"),
    h("h2", { class: "label" }, "Routes"),
    operations.map(({ method, path, operation }) => operationCard(signature(method, path), operation, api)),
    h("h2", { class: "label", id: "schemas", tabindex: -1 }, "Schemas"),
    schemas.map(([name, schema]) =>
      h(
        "article",
        { class: "card entry", id: `schema-${name}`, tabindex: -1 },
        h("h3", {}, h("code", {}, name)),
        schema.description && h("p", {}, withCode(schema.description)),
        !schema.properties && h("p", { class: "type" }, typeOf(schema)),
        fieldsOf(schema),
      ),
    ),
  );
  // The browser looked for the address's fragment before it was there.
  document.getElementById(location.hash.slice(1))?.scrollIntoView();
}

try {
  show(await (await fetch("assets/openapi.json")).json());
} catch (error) {
  const message = `The reference could not be loaded (${error}). Reload the page, or read openapi.yaml.`;
  fill(byId("entries"), h("p", { class: "failure", role: "alert" }, message));
}
