import { readChains } from "../../checks/reading/chains.js";
import type { Side } from "../../checks/reading/side.js";
import type { Patch } from "./rewrite.js";

/** One side of an equation that holds more than arithmetic. */
export interface EquationSide {
  readonly side: Side;
  /** What it is said to equal. */
  readonly other: Side;
}

type Slip = readonly [pattern: RegExp, replace: (found: string, ...groups: string[]) => string];

/** Ways to get one side of an equation wrong. */
export const SLIPS = {
  algebra: {
    sign: [/(?<=[\w)}] ?)[+-](?= ?[\w(\\])/g, (sign) => (sign === "+" ? "-" : "+")],
    minus: [/(?<=^|[({])-/g, () => ""],
    coefficient: [/(?<![\d.^_]|[_^]\{|frac\d?)\d+(?![\d.])/g, (number) => String(Number(number) + 1)],
    doubled: [/(?<![\d.^_]|[_^]\{|frac\d?)[1-9]\d*(?![\d.])/g, (number) => String(Number(number) * 2)],
    term: [/(?<=[\w)}]) ?[+-] ?(?:\d+[a-z]?|[a-z])(?=$|[)}]| ?[+-])/g, () => ""],
    brackets: [/(?<=\d|- ?)\(([a-z][^()]*[+-][^()]*)\)(?![(^])/g, (_, inside) => inside],
  },
  formula: {
    square: [/\^(?:2|\{2\})/g, () => ""],
    power: [/\^(?:([23])|\{([23])\})/g, (_, bare, braced) => ((bare ?? braced) === "2" ? "^3" : "^2")],
    inverted: [/(\\[dt]?frac)(\{[^{}]+\})(\{[^{}]+\})/g, (_, command, over, under) => command + under + over],
    divisor: [/\\[dt]?frac\{([^{}]+)\}\{[^{}]+\}/g, (_, over) => over],
    root: [/(?<![\d\s]\s?)\\sqrt\{([^{}]+)\}/g, (_, inside) => inside],
    ratio: [/\\(?:sin|cos)/g, (name) => (name === "\\sin" ? "\\cos" : "\\sin")],
    order: [/\\d?binom\{(\w+)\}\{(\w+)\}/g, (_, all, some) => `${all}^{${some}}`],
    factorial: [/!/g, () => ""],
    circle: [/(?<![\d}] ?)\\pi/g, () => "2\\pi"],
    product: [/\\(?:cdot|times)\b/g, () => "+"],
  },
} satisfies Record<string, Record<string, Slip>>;

export type SlipKind = keyof typeof SLIPS;

const BEYOND_ARITHMETIC = /[a-z^!]/i;
const ARITHMETIC_COMMAND = /\\(?:times|cdot|div)\b/g;

/** In order, each once. */
export function equationSides(step: string): EquationSide[] {
  const isRead = (side: Side | null): side is Side =>
    Boolean(side?.expression && !side.hasWords && !side.uncertain);
  const found = readChains(step)
    .flat()
    .flatMap(({ left, relation, right, verbal }) =>
      relation === "=" &&
      !verbal &&
      isRead(left) &&
      isRead(right) &&
      BEYOND_ARITHMETIC.test(`${left.source} ${right.source}`.replace(ARITHMETIC_COMMAND, ""))
        ? [
            { side: left, other: right },
            { side: right, other: left },
          ]
        : [],
    );
  return [...new Map(found.map((each) => [each.side, each])).values()];
}

/** Every slip of this kind that can be made in one side, by name. */
export function slipsIn(
  step: string,
  { start, end }: Side,
  kind: SlipKind,
): { name: string; patch: Patch }[] {
  return Object.entries<Slip>(SLIPS[kind]).flatMap(([name, [pattern, replace]]) =>
    [...step.slice(start, end).matchAll(pattern)].map((match) => {
      const [found, ...groups] = match;
      const from = start + match.index;
      return { name, patch: { start: from, end: from + found.length, text: replace(found, ...groups) } };
    }),
  );
}
