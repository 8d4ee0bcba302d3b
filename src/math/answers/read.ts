import { parseExpression } from "../expression/parse.js";
import type { Answer, Group, Relation, Time } from "./answer.js";
import { splitOutside, unwrap } from "./brackets.js";
import { dateKey } from "./date.js";
import { isRounding, partGloss, tellsNamesakesApart } from "./gloss.js";
import { bounded, combine, interval, solveLinear } from "./intervals.js";
import { listedParts } from "./parts.js";
import { readMixed, readQuantity } from "./quantity.js";

/** Deeper or longer structures are compared as text. */
const MAX_DEPTH = 8;
const MAX_ITEMS = 64;

/** `x`, `a_1`, `f'(9)`, `\angle ABC`, `(x, y)`, `|PQ|`, `a:b` or `dy/dx`. */
const NAME =
  /^(?:(?!\\pi|\\sqrt)\\?[a-zA-Zα-ω]+(?: [a-zA-Z]+)*(?:_\w+|_\{[^{}]+\})?(?:\^\{-1\}|'{1,3})?(?:\([\w, -]+\)|\{[a-zA-Z]{1,3}\})?|\([a-z, ]+\)|\|[a-zA-Z]{1,3}\||[a-zA-Z]{1,3}(?: ?: ?[a-zA-Z]{1,3})+|d[a-z]\/d[a-z]|\\frac\{d[a-z]\}\{d[a-z]\})$/;
const MATRIX =
  /^(?:([^=]{1,40}?) ?)??(?:[([] ?)?\(\\begin\{([pb]?matrix|array)\}(?:\{[lcr|]+\})?((?:(?!\\begin).)*)\\end\{\2\}\)(?: ?[)\]])?$/;
/** A range, a code or a length of time. Worked out, `10-20` would equal `30-40`. */
const DIGIT_GROUPS = /^\d+(?:(?:-\d+)+|:\d\d:\d\d)$/;
/** Capitals would be read as points or segments, and worked out: a phrase, a route, or a hexadecimal number. */
const CAPITALS = /^(?:DNE|[A-Z](?:-[A-Z]){2,}|0x[\dA-Fa-f]+|(?=.*[A-Z]{3})[A-Z']+(?: [A-Z']+)+)$/;
const SYNONYMS = new Map([
  ["dne", "does not exist"],
  ["no solutions", "no solution"],
  ["no real solutions", "no real solution"],
]);

/** Reads a normalised answer. */
export function readAnswer(text: string, depth = 0): Answer {
  const key = dateKey(text) ?? DIGIT_GROUPS.exec(text)?.[0];
  if (key) return { kind: "words", key };
  if (CAPITALS.test(text)) return readWords(text);
  const read: Read = (part) => readAnswer(part, depth + 1);
  const structure =
    depth < MAX_DEPTH &&
    (readSequence(text, read) ??
      readChoices(text) ??
      readMatrix(text, read) ??
      readDecimalComma(text, read) ??
      readShare(text, read) ??
      readList(text, read) ??
      readGlossed(text, read) ??
      readApproximation(text, read) ??
      readRelation(text, read) ??
      readBracketed(text, read));
  return structure || (readTime(text) ?? readQuantity(text) ?? readRatio(text) ?? readWords(text));
}

type Read = (part: string) => Answer;

function group(shape: string, items: Answer[]): Group {
  return { kind: "group", shape, items };
}

/** Labelled parts, numbers with only spaces between, words with only commas between and capitals all keep their order. */
function readSequence(text: string, read: Read): Answer | null {
  const isRow = /^\d[\d.]*(?: \d[\d.]*)+$|^-?\d[\d.]*(?: -?\d[\d.]*){2,}$/.test(text);
  const isWords =
    /^\p{L}{2}[\p{L}' -]*(?:, ?\p{L}{2}[\p{L}' -]*)+$/u.test(text) && !/\b(?:and|or)\b/.test(text);
  const isLetters = /^[A-Z](?:(?:, ?| )[A-Z])+$/.test(text) && !readChoices(text);
  const items = isRow || isLetters ? text.split(/, ?| /) : isWords ? text.split(/, ?/) : listedParts(text);
  return items && (items.length > MAX_ITEMS ? readWords(text) : group("()", items.map(read)));
}

function readChoices(text: string): Answer | null {
  const listed = text
    .replace(/^(?:options?|choices?) /i, "")
    .replace(/\(([a-h])\)/g, (choice) => choice.toUpperCase())
    // "(B) 12" repeats what the choice says.
    .replace(/^(\([A-J]\)|[A-J][).:]) (?!.*\b[A-J]\b)(?![-+*/=] ).+/, "$1");
  const letters = listed.replace(/\band\b|[ ,;&()[\].:]/g, "");
  const distinct = [...new Set(letters)].sort().join("");
  // Run together, `HI` is a word.
  const range = /[A-Z]{2}/.test(listed) ? /^[A-E]{2,5}$/ : /^[A-J]+$/;
  return range.test(letters) && distinct.length === letters.length
    ? { kind: "choices", letters: distinct }
    : null;
}

/** `12,75` is one number in much of the world. With a unit or a leading zero it is nothing else. */
function readDecimalComma(text: string, read: Read): Answer | null {
  const [, whole, fraction = "", unit] = /^(-?\d+),(\d+)( ?[%°]| [\p{L}/]+)?$/u.exec(text) ?? [];
  if (!whole || (fraction.length === 3 && /^-?[1-9]\d{0,2}$/.test(whole))) return null;
  const decimal = read(text.replace(",", "."));
  return unit || /^0./.test(fraction)
    ? decimal
    : { kind: "either", forms: [group("list", text.split(",").map(read)), decimal] };
}

/** `3 out of 5` answers both "what share?" and "how many?". */
function readShare(text: string, read: Read): Answer | null {
  const [, part, whole] = /^(\d[\d.,]*) out of (\d[\d.,]*)$/.exec(text) ?? [];
  return part ? { kind: "either", forms: [read(`${part}/${whole}`), read(part)] } : null;
}

function readGlossed(text: string, read: Read): Answer | null {
  const { answer, gloss = "" } = partGloss(text) ?? {};
  if (!answer) return null;
  if (tellsNamesakesApart(answer, gloss)) return { kind: "either", forms: [readWords(text), read(answer)] };
  // One word may be a unit, or tell two answers apart: `2 (maximum)`.
  return (
    (/^\p{L}+$/u.test(gloss) && !gloss.endsWith("ly") && readQuantity(`${answer} ${gloss}`)) || read(answer)
  );
}

function readApproximation(text: string, read: Read): Answer | null {
  const [exact = "", rounded, ...others] = splitOutside(text, /≈/g).parts;
  if (rounded === undefined) return null;
  if (others.length > 0 || !isRounding(exact, rounded)) return read(text.replaceAll("≈", "="));
  return { kind: "either", forms: [read(exact), read(rounded)] };
}

function readMatrix(text: string, read: Read): Answer | null {
  const [, factor, , body] = MATRIX.exec(text) ?? [];
  if (body === undefined || (factor && !parseExpression(factor))) return null;
  const cells = body.split(";").flatMap((row) => (row.trim() ? [row.split("&")] : []));
  const rows = cells.map((row) => row.map((cell) => read(factor ? `(${factor})(${cell})` : cell.trim())));
  const isVector = rows.length === 1 || rows.every((row) => row.length === 1);
  return group("()", isVector ? rows.flat() : rows.map((row) => group("()", row)));
}

function readList(text: string, read: Read): Answer | null {
  const excluded = /^\(-∞, ∞\) ?(?:\\setminus|\\backslash|[-∖\\]) ?\{(.+)\}$/.exec(text)?.[1];
  if (excluded)
    return read(
      splitItems(excluded)
        .map((item) => `x ≠ ${item}`)
        .join(", "),
    );

  const union = splitOutside(text, /∪/g).parts;
  if (union.length > 1 && union.length <= MAX_ITEMS) {
    const members = union.map(read);
    const elements = members.flatMap((member) =>
      member.kind === "group" && member.shape === "set" ? member.items : [member],
    );
    return combine(members, "∪") ?? group("list", elements);
  }

  const isOneNumber = /^\D*\d{1,3}(?:,\d{3})+(?!\d)[^,]*$/.test(text) && !/\b(?:and|or)\b/.test(text);
  const parts = (isOneNumber || readMixed(text) ? [text] : splitItems(text)).flatMap(expandSigns);
  if (parts.length < 2 || parts.length > MAX_ITEMS) return null;
  const members = parts.map(read);
  const joint = /\bor\b/.test(text) ? "or" : "and";
  const list = group("list", bySolution(parts, members));
  return combine(members, joint) ?? (joint === "or" && namesEach(list) ? group("or", members) : list);
}

/** `x = 1, y = 2` is a point, where `x = 1, x = 2` and `x_1 = 1, x_2 = 2` are roots. */
export function namesEach({ items }: Group): boolean {
  const names = items.map((item) =>
    item.kind === "relation" && item.left.kind === "quantity" && item.left.written.kind === "variable"
      ? item.left.written.name.replace(/_.*/, "")
      : undefined,
  );
  return !names.includes(undefined) && new Set(names).size > 1;
}

/** `a=1, b=4; a=3, b=2` is two solutions, each of two values. */
function bySolution(parts: readonly string[], members: Answer[]): Answer[] {
  const names = parts.map((part) => /^([^=]+?) ?=/.exec(part)?.[1]);
  const size = new Set(names).size;
  const repeats = names.every((name, at) => name && name === names[at % size]);
  if (!repeats || size < 2 || size === names.length || names.length % size !== 0) return members;
  return Array.from({ length: names.length / size }, (_, at) =>
    group("list", members.slice(at * size, (at + 1) * size)),
  );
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
  const [first = "", last = ""] = [sides[0], sides.at(-1)];

  if (signs === "∈") return read(last);
  if (/^=+$/.test(signs)) {
    const [left, right] = NAME.test(last) && !NAME.test(first) ? [last, first] : [first, last];
    if (!/[a-zA-Zα-ω]/.test(left.replace(/\\[a-z]+/g, "")) && !NAME.test(left)) return read(right);
    return { kind: "relation", operator: "=", left: read(left), right: read(right), names: NAME.test(left) };
  }
  return readInequality(sides, rising, read);
}

/** One variable's solutions, as intervals, where those can be told. */
function readInequality(sides: readonly string[], signs: string, read: Read): Answer | null {
  const [first = "", second = "", last = ""] = [sides[0], sides[1], sides.at(-1)];
  const unknownIn = (side: string): string | undefined => {
    const name = /^(?:[a-zA-Zα-ω]|\\(?!pi)[a-z]+)$/.test(side) && parseExpression(side);
    return name && "name" in name ? name.name : undefined;
  };
  if (/^[<≤]{2}$/.test(signs) && unknownIn(second))
    return interval(read(first), read(last), signs, unknownIn(second));
  if (!/^[<≤≠]$/.test(signs)) return null;

  const [below, above] = [unknownIn(first), unknownIn(last)];
  if (below && !above) return bounded(below, signs, read(last), false);
  if (above && !below) return bounded(above, signs, read(first), true);
  const [small, large] = [first, last].map((side) =>
    signs === "≠" ? undefined : /^\|([^|]+)\|$/.exec(side)?.[1],
  );
  if (small && !large) return read(`-(${last}) ${signs} ${small} and ${small} ${signs} ${last}`);
  if (large && !small) return read(`${large} ${signs} -(${first}) or ${first} ${signs} ${large}`);

  const [left, right] = [read(first), read(last)];
  const solved =
    left.kind === "quantity" && right.kind === "quantity" && solveLinear(left.written, signs, right.written);
  return solved || { kind: "relation", operator: signs as Relation["operator"], left, right, names: false };
}

function readBracketed(text: string, read: Read): Answer | null {
  const whole = unwrap(text);
  if (!whole) return null;
  const { brackets, inner } = whole;
  if (brackets === "{}") {
    if (inner === "") return group("set", []);
    const condition = /^[a-z](?: ?∈ ?\(-∞, ∞\))? ?(?:[|:]|\\mid) ?(.+)/.exec(inner)?.[1];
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
  if (terms.length > MAX_ITEMS) return null;
  const shares = terms.slice(0, -1).map((term) => readQuantity(`(${term})/(${terms.at(-1)})`));
  if (shares.length < 2) return shares[0] ?? null;
  return shares.every((share) => share !== null) ? group("ratio", shares) : null;
}

function readWords(text: string): Answer {
  const key = text
    .toLowerCase()
    .replace(/^(?:the|an?) (?=[a-z]{2})/, "")
    .replaceAll(" an ", " a ")
    .replace(/\\[dt]frac/g, "\\frac")
    .replace(/\{(\w)\}/g, "$1")
    .replace(/(?<![\p{L}\d]) | (?![\p{L}\d])/gu, "");
  return { kind: "words", key: SYNONYMS.get(key) ?? key };
}
