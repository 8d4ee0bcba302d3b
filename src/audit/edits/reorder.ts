import type { Random } from "../../core/random.js";
import type { Restyle } from "./edit.js";
import { capitalised, inBody, masked, NUMBER, sentencesOf } from "./prose.js";

/** It points at the text just before it, so the two move as one. */
const POINTS_BACK =
  /^\W*(?:So|Thus|Therefore|Hence|But|And|However|Similarly|Which|Simplif\w+|Solving|Substitut\w+)\b|^[^.\n]{0,40}\b(?:this|that|these|those|it|them|above|remaining|rest|both sides)\b|^\s*(?:=|\\\[|\$\$)/i;
const SYMBOL = /(?<![a-zA-Z\\'])(?:[b-zB-HJ-Z]|[aAI](?! [a-z]{2}))(?![a-zA-Z'])/g;
/** Counts and conversions, which need no source. */
const PLAIN = /^(?:\d|10|12|24|60|100|180|360|1,?000)$/;
const ORDINAL = /^(?:Step \d+[:.]|(?:First|Second|Third|Fourth|Next|Then|Now|Finally|Lastly)(?:ly)?,) +/;
/** Ordering takes cubic time, so more steps or sentences than this stay as they are. */
const MOST_PARTS = 200;

/** Steps in another order that their dependencies allow, with the answer last. Lists and sentences move likewise. */
export const reordered: Restyle = ({ problem, steps }, { random }) => {
  const order = [...anotherOrder(steps.slice(0, -1), problem, random), steps.length - 1];
  return order.map((origin, place) => {
    const step = steps[origin] ?? "";
    const text = origin === place ? step : unnumbered(step);
    return { text: origin === steps.length - 1 ? text : withinStep(text, problem, random), origin };
  });
};

function withinStep(step: string, problem: string, random: Random): string {
  const permuted = (parts: readonly string[]): string =>
    anotherOrder(parts, problem, random)
      .map((from, to) => {
        const part = parts[from] ?? "";
        return from === to ? part : unnumbered(part.trimEnd()) + (/\s*$/.exec(parts[to] ?? "")?.[0] ?? "");
      })
      .join("");
  const lists = [...masked(step).matchAll(/(?:^ *[-*•] [^\n]+(?:\n|$)){2,}/gm)];
  const list = lists.map(({ 0: found, index }) => step.slice(index, index + found.length))[0];
  if (list) return step.replace(list, () => permuted(list.split(/(?<=\n)(?= *[-*•] )/)));
  return inBody(step, (body) => {
    const sentences = sentencesOf(body);
    return sentences.every((each) => /^[A-Z].*\.\s*$/.test(each)) ? permuted(sentences) : body;
  });
}

/** A topological order, which differs from the given one wherever it can. */
function anotherOrder(parts: readonly string[], problem: string, random: Random): number[] {
  if (parts.length > MOST_PARTS) return [...parts.keys()];
  const runs: number[][] = [];
  for (const [index, part] of parts.entries()) {
    const joined = POINTS_BACK.test(part) || /:\**\s*$/.test(parts[index - 1] ?? "");
    runs.push([...((joined && runs.pop()) || []), index]);
  }
  const given = new Set(problem.match(NUMBER));
  const nodes = runs.map((run) => ({ run, ...traitsOf(run.map((index) => parts[index]).join("\n"), given) }));
  const order: number[] = [];
  for (let left = nodes; left.length > 0; ) {
    const waiting = left;
    const ready = waiting.filter((node, at) => waiting.slice(0, at).every((other) => !linked(other, node)));
    const next = random.pick(ready.length > 1 ? ready.slice(1) : ready);
    order.push(...next.run);
    left = waiting.filter((node) => node !== next);
  }
  return order;
}

interface Traits {
  readonly uses: ReadonlySet<string>;
  readonly defines: readonly string[];
  /** Words alone show no dependency, so nothing may pass them. */
  readonly fixed: boolean;
  /** It works with numbers that were neither given nor found in it, which any earlier part may have led to. */
  readonly borrows: boolean;
}

function traitsOf(text: string, given: ReadonlySet<string>): Traits {
  const plain = unnumbered(text);
  const numbers: readonly string[] = plain.match(NUMBER) ?? [];
  const symbols: readonly string[] = plain.replace(/(?<=\d) x (?=\$?\d)/g, " ").match(SYMBOL) ?? [];
  const results = [...plain.matchAll(/= ?\\?\$?(\d[\d,]*(?:\.\d+)?)/g)].map(([, result = ""]) => result);
  const bare = (tokens: readonly string[]): string[] => tokens.map((token) => token.replaceAll(",", ""));
  return {
    uses: new Set(bare([...numbers, ...symbols])),
    defines: bare([...numbers.filter((number) => !given.has(number)), ...results, ...symbols]),
    borrows: numbers.some((number) => !given.has(number) && !results.includes(number) && !PLAIN.test(number)),
    fixed: numbers.length === 0 || POINTS_BACK.test(text) || /^\W*(?:\d+[.)] |Step \d|Case\b|#)/.test(plain),
  };
}

function linked(earlier: Traits, later: Traits): boolean {
  if (earlier.fixed || later.fixed || later.borrows) return true;
  return earlier.defines.some((token) => later.uses.has(token));
}

function unnumbered(text: string): string {
  const plain = text.replace(ORDINAL, "").replace(/^(We|Let's) (?:first|then|now|next) /, "$1 ");
  return plain === text ? text : capitalised(plain);
}
