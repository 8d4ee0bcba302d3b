import { findBlocks } from "../../math/steps/blocks.js";
import { findInlineMath } from "../../math/steps/inline-math.js";
import { splitSentences } from "../../math/steps/sentences.js";

const HIDDEN = "\uE000";
const BARE_MATH = /<<[^<>]{0,400}>>|`[^`\n]{1,400}`|\{[^{}\n]{0,400}\}|\\[a-zA-Z]+/g;
/** A heading, a step's label or a list's marker, which stays in front of whatever is added. */
const HEAD =
  /^\s*(?:#{1,6} [^\n]*\n+|(?:\d+[.)] +)?\*\*[^*\n]{1,80}(?::\*\*|\*\*:|\*\*(?=\n))\s+|Step \d+[:.]\s+|\d+[.)] +|[-*•] +)?/;
/** Words that are capitals only for starting a sentence. Any other may be a name. */
const COMMON =
  /^(?:The|We|If|Since|Because|Let|There|This|That|These|It|He|She|They|To|So|Thus|Therefore|Hence|First|Next|Then|Now|Finally|Each|For|In|On|After|From|By|With|Given|Using|When|Together|[A-Z][a-z]{2,12}ing|A(?= [a-z]{3}))\b/;
export const CONNECTIVE =
  /^(?:So|Thus|Therefore|Hence|Consequently|First|Firstly|Second|Secondly|Third|Next|Then|Now|Finally|Lastly)(?:, | (?!that\b|far\b|,)(?<!(?:First|Second|Third|Next) ))/;
/** An order or a plan, which is no claim that could be concluded or vouched for. */
export const IMPERATIVE =
  /^(?:Let|Add|Subtract|Multiply|Divide|Find|Calculate|Compute|Determine|Solve|Simplify|Substitute|Rearrange|Expand|Factor|Combine|Convert|Check|Use|Apply|Set|Take|Write|Suppose|Assume|Consider)\b/i;
export const NUMBER = /(?<![\d.])(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?/g;

/** The text at the same length, with every formula and all code hidden. */
export function masked(text: string): string {
  const bare = [...text.matchAll(BARE_MATH)].map(({ 0: found, index }) => ({
    start: index,
    end: index + found.length,
  }));
  const units = text.split("");
  for (const { start, end } of [...findBlocks(text, "score"), ...findInlineMath(text), ...bare])
    units.fill(HIDDEN, start, end);
  return units.join("");
}

/** Replaces matches of a global pattern outside formulas. */
export function replaceInProse(text: string, pattern: RegExp, replace: (found: string) => string): string {
  let result = "";
  let end = 0;
  for (const { 0: found, index } of masked(text).matchAll(pattern)) {
    result += text.slice(end, index) + replace(text.slice(index, index + found.length));
    end = index + found.length;
  }
  return result + text.slice(end);
}

/** Each keeps the space after it, so that they join to the text. */
export function sentencesOf(text: string): string[] {
  const afterDisplay = [...masked(text).matchAll(/\uE000\n\s*(?=[A-Z][a-z])/g)].map(
    ({ 0: gap, index }) => index + gap.length,
  );
  const starts = splitSentences(text, findBlocks(text, "score")).map(({ start }) => start);
  const cuts = [...new Set([...starts, ...afterDisplay])].sort((a, b) => a - b);
  return cuts.map((start, index) => text.slice(start, cuts[index + 1]));
}

/** Rewrites what follows a step's heading or marker. A bare heading or answer line is left alone. */
export function inBody(step: string, rewrite: (body: string) => string): string {
  const head = HEAD.exec(step)?.[0] ?? "";
  const body = step.slice(head.length).trimEnd();
  return /^(?:$|#|```|~~~|\||A:|\**(?:final )?answer\b)/i.test(body) ? step : head + rewrite(body);
}

/** `lead` is a sentence, or the start of one. */
export function led(lead: string, body: string): string {
  if (/^(?:\$\$|\\\[|\\begin|[-*•] |\d+[.)] )/.test(body)) return `${lead}\n${body}`;
  if (/[.!?]$/.test(lead)) return `${lead} ${body}`;
  const rest = body.replace(CONNECTIVE, "");
  if (!IMPERATIVE.test(rest)) return `${lead} ${uncapitalised(rest)}`;
  return `${lead.replace(/ that$/, " that this is the way:")} ${rest.replace(IMPERATIVE, (verb) => verb.toLowerCase())}`;
}

/** A text that ends on a colon, an answer line or an open formula has no room for a sentence after it. */
export function followed(body: string, sentence: string): string {
  const closed = !findBlocks(body, "score").at(-1)?.open;
  if (!closed || /:\**$|(?:####|\bA:)[^\n]*$/.test(body)) return body;
  return body + (/[.!?]$/.test(body) ? " " : "\n") + sentence;
}

export function capitalised(text: string): string {
  return text.replace(/^[a-z](?=[a-z']| [a-z]{3})/, (letter) => letter.toUpperCase());
}

export function uncapitalised(text: string): string {
  return text.replace(COMMON, (word) => word.toLowerCase());
}

/** The plain number on which a step's last calculation ends. */
export function lastResult(step: string): string | undefined {
  const tail = step.replace(/<<[^<>]*>>/g, "").split("=");
  const plain = /^ ?(?:\\?\$)?(-?\d+(?:,\d{3})*(?:\.\d+)?)(?=\s*(?:\\[\])]|\$|[.,](?!\d)|$)| [a-z]{3})/;
  return tail.length > 1 ? plain.exec(tail.at(-1) ?? "")?.[1] : undefined;
}

export function filled(phrase: string, ...values: readonly string[]): string {
  return phrase.replace(/\{(\d)\}/g, (_, index) => values[Number(index)] ?? "");
}
