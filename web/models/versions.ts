import type { PrmInfo, PrmVersion } from "../../src/core/prm-schema.js";
import { h } from "../shared/dom.js";
import { badge, facts, plural, time } from "../shared/parts.js";
import { gateReport, lineageOf } from "./provenance.js";

export function prmCard({ name, warning, remote, versions }: PrmInfo): HTMLElement {
  return h(
    "div",
    { class: "card" },
    h("div", { class: "card-head" }, h("h3", {}, name), plural(versions.length, "version")),
    warning && h("p", { class: "failure" }, warning),
    remote
      ? h(
          "p",
          { class: "note padded" },
          `Another server runs ${remote.model} (${remote.kind}), so it is not trained here.`,
        )
      : versions.map(versionRow),
  );
}

function versionRow(stored: PrmVersion): HTMLElement {
  const { version, active, configured, keep, created_at, run, lineage, gate } = stored;
  const origin = configured ? "the configured model" : lineage && `from ${lineage.parent.split("@").at(-1)}`;
  const summary = h(
    "summary",
    {},
    h("code", {}, version),
    active && badge("live", "good"),
    keep && !configured && badge("kept", "plain"),
    h("span", { class: "note" }, origin),
    created_at && time(created_at),
  );
  const body = h(
    "div",
    { class: "stack" },
    configured &&
      h("p", { class: "note" }, "Any trained version descends from this one, which is never pruned."),
    run && facts({ Run: run }),
    lineage && lineageOf(lineage),
    gate && gateReport(gate),
  );
  return h("details", { class: "row" }, summary, body);
}
