import { type AuditReport, namedFlaws, notRun, scopeOf, verdictOf } from "../../../audit/report/report.js";
import { sectionsOf } from "../../../audit/report/sections.js";
import { paragraphs, table } from "../../table.js";
import { printable, styled } from "../../terminal.js";

/** The verdict comes last, where a terminal and a CI log leave the reader. */
export function renderSummary(report: AuditReport): string {
  const sections = sectionsOf(report)
    .filter(({ detail }) => !detail)
    .map(({ title, text, rows }) =>
      paragraphs(`${styled("bold", title)}\n${wrapped(text)}`, !!rows && table(rows)),
    );
  const flaws = namedFlaws(report).map(({ title, overLimit, messages }) => {
    const heading = overLimit ? styled("red", `✗ ${title}`) : styled("yellow", `! ${title}`);
    return [heading, ...messages.map((message) => wrapped(message).replace(/^/gm, "    "))].join("\n");
  });
  return paragraphs(
    `${styled("bold", printable(`Audit of ${report.prm}`))}\n${wrapped(scopeOf(report))}`,
    ...sections,
    flaws.join("\n"),
    wrapped(notRun(report) || ""),
    styled("bold", `${verdictOf(report)}.`),
  );
}

function wrapped(text: string): string {
  return printable(text).replace(/(?=.{101})(.{1,100}) /g, "$1\n");
}
