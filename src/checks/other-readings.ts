import { parseExpression } from "../math/expression/parse.js";
import type { Expression } from "../math/expression/tree.js";
import type { Side } from "./reading/side.js";

/** Notations that writers use in more than one way, each rewritten to its less usual meaning. */
const rewrites: [RegExp, string][] = [
  // `10 / 1/2` and `2^1/2` hold a fraction, and `2+3 * 4` is grouped by its spaces.
  [/(?<![\d.])\d+\/\d+(?![\d.])/g, "($&)"],
  [/(?<=^| )[\d.,]+(?:[-+*/][\d.,]+)+(?= |$)/g, "($&)"],
  [/^(.+?)\/([\d.,]+(?:\*[\d.,]+)+)$/g, "$1/($2)"],
  [/\/ *(\d+ *\/ *\d+)/g, "/($1)"],
  // `-1^n` for `(-1)^n`.
  [/(?<![\d)] ?)-1\^/g, "(-1)^"],
  // TeX raises one digit only.
  [/\^(\d)(?=\d)/g, "^$1*"],
  // `2\frac{1}{3}` as a product, and `2\frac{4}{3}`, `2(1/3)` or `2-1/3` as a mixed number.
  [/(\d) *(\\[dt]?frac)/g, "$1*$2"],
  [/(?<![\d.])(\d+) *(\\[dt]?frac *\{\d+\}\{\d+\}|\(\d+\/\d+\))/g, "($1+$2)"],
  [/(?<![\d.])(\d+)-(\d+\/\d+)/g, "($1+$2)"],
  // `40/50 * 100 = 80%`, and `50 + 10% = 55`.
  [/%/g, ""],
  [/^(.+?)([-+]) *([\d.]+ ?%)$/g, "($1)*(1$2$3)"],
  // A label or a remark in brackets is no factor.
  [/^\(\d+\) | \([^()]*\)$/g, ""],
  // Other bases of `log`, angles in degrees, and braces for the fractional part.
  [/\\?log(?! *_)/g, "\\ln "],
  [/\\?log(?! *_)/g, "\\log_2 "],
  [/(sin|cos|tan|cot|sec|csc)( *(?:\^\d)? *)([\d.]+|\([^()]*\))/g, "$1$2($3°)"],
  [/(?:\^ *\{? *\\circ *\}?|°)/g, "*(\\pi/180)"],
  [/\\\{(.+?)\\\}/g, "(($1)-⌊$1⌋)"],
  // The term of a sum may run on to the end.
  [/(\\sum *_\{[^{}]*\} *\^(?:\{[^{}]*\}|\w))(.+)$/g, "$1($2)"],
  // An exclamation is no factorial.
  [/!$/g, ""],
  // A point between thousands.
  [/(?<![\d.])([1-9]\d{0,2})\.(\d{3})(?!\d)/g, "$1$2"],
];

/** What else the writer of a side could have meant by it. */
export function otherReadings({ source, followsDash }: Side): Expression[] {
  const sources = new Set(rewrites.map(([pattern, meaning]) => source.replace(pattern, meaning)));
  sources.delete(source);
  if (followsDash) sources.add(`-${source}`);
  return [
    ...[...sources].map((other) => parseExpression(other)),
    /[/÷]/.test(source) ? parseExpression(source, { juxtapositionFirst: true }) : null,
    source.includes("[") ? parseExpression(source, { bracketsFloor: true }) : null,
  ].filter((reading) => reading !== null);
}
