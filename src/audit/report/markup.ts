import { escaped } from "../../eval/line-chart.js";

/** HTML that is safe as it stands. Any plain string is text. */
export interface Markup {
  readonly source: string;
}

type Part = Markup | string | number | false | undefined | readonly Part[];

/** Escapes all that is put into it, apart from other markup. */
export function html(strings: TemplateStringsArray, ...parts: readonly Part[]): Markup {
  return { source: strings.map((string, index) => string + sourceOf(parts[index])).join("") };
}

function sourceOf(part: Part): string {
  if (part === false || part === undefined) return "";
  if (typeof part !== "object") return escaped(String(part));
  return "source" in part ? part.source : part.map(sourceOf).join("");
}
