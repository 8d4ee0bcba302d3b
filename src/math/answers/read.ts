import { parseExpression } from "../expression/parse.js";
import type { Answer, Group, Relation, Time } from "./answer.js";
import { splitOutside, unwrap } from "./brackets.js";
import { readQuantity } from "./quantity.js";

/** Deeper or longer structures are compared as text. */
const MAX_DEPTH = 8;
const MAX_ITEMS = 64;

/** `x`, `a_1`, `f(9)`, `\angle ABC`, `(x, y)` or `|z|`. */
const NAME =
  /^(?:(?!\\pi|\\sqrt)\\?[a-zA-Zα-ω]+(?: [a-zA-Z]+)*(?:_\{?\w+\}?)?(?:\^\{-1\})?(?:\([\w, -]+\)|\{[a-zA-Z]\})?|\([a-z, ]+\)|\|[a-z]\|)$/;
const MATRIX = /^\(?\\begin\{([pb]?matrix|array)\}(?:\{[lcr|]+\})?((?:(?!\\begin).)*)\\end\{\1\}\)?$/;

/** Reads a normalised answer. */
export function readAnswer(text: string, depth = 0): Answer {
  const read: Read = (part) => readAnswer(part, depth + 1);
  const structure =
    depth < MAX_DEPTH &&
    (readChoices(text) ??
      readMatrix(text, read) ??
      readList(text, read) ??
      readRelation(text, read) ??
      readBracketed(text, read));
  return structure || (readTime(text) ?? readQuantity(text) ?? readRatio(text) ?? readWords(text));
}

type Read = (part: string) => Answer;

function group(shape: string, items: Answer[]): Group {
  return { kind: "group", shape, items };
}

function readChoices(text: string): Answer | null {
  const listed = text
    .replace(/^(?:options?|choices?) /i, "")
    .replace(/\(([a-e])\)/g, (choice) => choice.toUpperCase())
    // "(B) 12" repeats what the choice says.
    .replace(/^(\([A-J]\)|[A-J][).:]) (?!.*\b[A-J]\b)(?![-+*/=] ).+/, "$1");
  const letters = listed.replace(/\band\b|[ ,;&()[\].:]/g, "");
  const distinct = [...new Set(letters)].sort().join("");
  const areChoices = /^(?:[A-J]|[A-E]{2,5})$/.test(letters) && distinct.length === letters.length;
  return areChoices ? { kind: "choices", letters: distinct } : null;
}

function readMatrix(text: string, read: Read): Answer | null {
  const body = MATRIX.exec(text)?.[2];
  if (body === undefined) return null;
  const cells = body.split(";").flatMap((row) => (row.trim() ? [row.split("&")] : []));
  const rows = cells.map((row) => row.map((cell) => read(cell.trim())));
  const isVector = rows.length === 1 || rows.every((row) => row.length === 1);
  return group("()", isVector ? rows.flat() : rows.map((row) => group("()", row)));
}

function readList(text: string, read: Read): Answer | null {
  const union = splitOutside(text, /∪/g).parts;
  if (union.length > 1 && union.length <= MAX_ITEMS) return group("list", union.map(read));

  const isOneNumber = /^\D*\d{1,3}(?:,\d{3})+(?!\d)[^,]*$/.test(text) && !/\b(?:and|or)\b/.test(text);
  const parts = (isOneNumber ? [text] : splitItems(text)).flatMap(expandSigns);
  return parts.length > 1 && parts.length <= MAX_ITEMS ? group("list", parts.map(read)) : null;
}

/** Where some separator has a space after it, the commas of `1,000` separate nothing. */
function splitItems(text: string): string[] {
  const spaced = splitOutside(text, /,? \b(?:and|or)\b |;|,(?!\d{3}(?!\d))/g);
  const someBare = /,\S/.test(text.replace(/,\d{3}(?!\d)/g, ""));
  return spaced.parts.length > 1 && !someBare
    ? spaced.parts
    : splitOutside(text, /,? \b(?:and|or)\b |[;,]/g).parts;
}

/** `1 ± √2` is two answers. Signs move together only where a `∓` says so. */
function expandSigns(item: string): string[] {
  const count = item.split("±").length - 1;
  if (count === 0 || count > 3 || unwrap(item)?.brackets === "{}") return [item];
  if (!item.includes("∓")) return ["+", "-"].flatMap((sign) => expandSigns(item.replace("±", sign)));
  return [item.replace(/±/g, "+").replace(/∓/g, "-"), item.replace(/±/g, "-").replace(/∓/g, "+")];
}

function readRelation(text: string, read: Read): Answer | null {
  const { parts, separators } = splitOutside(text, /[=<>≤≥≠∈]/g);
  if (parts.length < 2 || parts.includes("")) return null;
  const signs = separators.join("");
  // Turned to read from small to large.
  const sides = /^[>≥]+$/.test(signs) ? parts.toReversed() : parts;
  const rising =
    sides === parts ? signs : [...signs].reverse().join("").replace(/>/g, "<").replace(/≥/g, "≤");
  const [first = "", second = "", last = ""] = [sides[0], sides[1], sides.at(-1)];

  if (signs === "∈") return read(last);
  if (/^=+$/.test(signs)) {
    const [left, right] = NAME.test(last) && !NAME.test(first) ? [last, first] : [first, last];
    if (!/[a-zA-Zα-ω]/.test(left.replace(/\\[a-z]+/g, "")) && !NAME.test(left)) return read(right);
    return { kind: "relation", operator: "=", left: read(left), right: read(right), names: NAME.test(left) };
  }
  const isUnknown = (side: string): boolean => /^(?:[a-zA-Zα-ω]|\\(?!pi)[a-z]+)$/.test(side);
  const interval = (low: string, high: string, [lowSign, highSign]: string): Group =>
    group(`${lowSign === "≤" ? "[" : "("}${highSign === "≤" ? "]" : ")"}`, [read(low), read(high)]);
  if (/^[<≤]{2}$/.test(rising) && isUnknown(second)) return interval(first, last, rising);
  if (!/^[<≤≠]$/.test(rising)) return null;
  if (rising !== "≠" && isUnknown(first) !== isUnknown(last)) {
    return isUnknown(first) ? interval("-∞", last, `<${rising}`) : interval(first, "∞", `${rising}<`);
  }
  const operator = rising as Relation["operator"];
  return { kind: "relation", operator, left: read(first), right: read(last), names: false };
}

function readBracketed(text: string, read: Read): Answer | null {
  const whole = unwrap(text);
  if (!whole) return null;
  const { brackets, inner } = whole;
  if (brackets === "{}") {
    if (inner === "") return group("set", []);
    const condition = /^[a-z] ?(?:[|:]|\\mid) ?(.+)/.exec(inner)?.[1];
    if (condition) return read(condition);
    const items = splitItems(inner).flatMap(expandSigns);
    if (items.length > MAX_ITEMS) return null;
    return items.length > 1 ? group("set", items.map(read)) : read(inner);
  }
  const items = splitItems(inner);
  if (items.length < 2) return null;
  const members = items.map(read);
  // Only two numbers make an interval: `[1, 2, 3]` is a vector and `[[1, 2], [3, 4]]` a matrix.
  if (items.length === 2 && members.every(({ kind }) => kind !== "group")) return group(brackets, members);
  const asRow = (member: Answer): Answer =>
    member.kind === "group" && member.shape === "[]" ? group("()", member.items) : member;
  return group("()", members.map(asRow));
}

function readTime(text: string): Time | null {
  const [, hour, minute, half] = /^([01]?\d|2[0-3])(?: ?: ?([0-5]\d))? ?(?:([ap])\.? ?m)?$/i.exec(text) ?? [];
  if (!hour || !(minute || half)) return null;
  const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : Number(hour);
  const minutes = Number(minute ?? 0);
  const asNumber = minutes === 0 ? parseExpression(hour) : half ? null : parseExpression(`${hour}/${minute}`);
  return { kind: "time", minutes: hours * 60 + minutes, eitherHalf: !half && hours <= 12, asNumber };
}

function readRatio(text: string): Answer | null {
  const terms = text.split(":");
  return terms.length === 2 ? readQuantity(`(${terms[0]})/(${terms[1]})`) : null;
}

function readWords(text: string): Answer {
  const key = text
    .toLowerCase()
    .replace(/^(?:the|an?) (?=[a-z]{2})/, "")
    .replace(/\\[dt]frac/g, "\\frac")
    .replace(/\{(\w)\}/g, "$1")
    .replaceAll(" ", "");
  return { kind: "words", key };
}
