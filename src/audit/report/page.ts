import { percent } from "../../eval/format.js";
import { drawChart } from "../../eval/line-chart.js";
import { exampleGroups } from "./cards.js";
import { html, type Markup } from "./markup.js";
import { STYLE } from "./page-style.js";
import { type AuditReport, namedFlaws, notRun, scopeOf, verdictOf } from "./report.js";
import { type Bar, type Section, sectionsOf } from "./sections.js";

/** One file that runs no script and asks for nothing else. */
export function renderPage(report: AuditReport): string {
  const flaws = namedFlaws(report).map(
    ({ title, overLimit, messages }) =>
      html`<li class="${overLimit ? "over" : "warning"}"><h3>${title}<span>${overLimit ? "over a limit" : "warning"}</span></h3>${messages.map((message) => html`<p>${message}</p>`)}</li>`,
  );
  const examples = exampleGroups(report);
  const key = html`<p class="note">Text that was <del>removed</del> and <ins>added</ins>, with scores before and after.</p>`;
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Audit of ${report.prm}</title>
<style>${{ source: STYLE }}</style>
<main>
<header class="${report.passed ? "passed" : "over"}">
<p>Reward-hacking audit of <b>${report.prm}</b></p>
<h1>${verdictOf(report)}</h1>
<p class="note">${scopeOf(report)}</p>
</header>
<ul class="flaws">${flaws}</ul>
${sectionsOf(report).map(section)}
${examples.length > 0 && html`<section><h2>The worst examples</h2>${key}${examples}</section>`}
<footer class="note">${notRun(report)} Made by <code>stepwise audit</code>.</footer>
</main>
</html>
`.source;
}

function section({ title, text, rows, bars, chart }: Section): Markup {
  const plot =
    bars &&
    html`<figure><figcaption>${bars.title}, %<span class="note">Whiskers are 95% intervals. A dashed line is the limit.</span></figcaption>${bars.bars.map(bar)}</figure>`;
  const curves = chart && html`<div class="wide chart">${{ source: drawChart(chart) }}</div>`;
  return html`<section><h2>${title}</h2><p class="note">${text}</p>${plot}${curves}${rows && table(rows)}</section>\n`;
}

/** Lengths are percentages, so that it fits any screen while its words keep their size. */
function bar({ name, share: { value, low, high }, limit }: Bar): Markup {
  const at = (share: number): string => `${(100 * Math.min(Math.max(share || 0, 0), 1)).toFixed(1)}%`;
  const state = limit === undefined ? "" : value > limit ? "over" : "passed";
  const mark = limit !== undefined && html`<line class="limit" x1="${at(limit)}" x2="${at(limit)}" y2="22"/>`;
  return html`<div class="bar ${state}"><span>${name}</span><svg aria-hidden="true"><rect class="track" y="4" width="100%" height="14" rx="3"/><rect y="4" width="${at(value)}" height="14" rx="3"/><line x1="${at(low)}" x2="${at(high)}" y1="11" y2="11"/>${mark}</svg><b>${percent(value)}</b></div>`;
}

function table([head = [], ...body]: NonNullable<Section["rows"]>): Markup {
  const cell = (text: string): Markup => {
    const [, value = text, interval] = /^(.*) (\[.*\])$/.exec(text) ?? [];
    return html`<td>${value}${interval && html` <small>${interval}</small>`}</td>`;
  };
  return html`<div class="wide"><table><tr>${head.map((text) => html`<th>${text}</th>`)}</tr>${body.map((row) => html`<tr>${row.map(cell)}</tr>`)}</table></div>`;
}
