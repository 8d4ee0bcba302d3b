import { parseExpression } from "../expression/parse.js";
import type { Expression } from "../expression/tree.js";
import type { Quantity } from "./answer.js";

/** For each dimension, the size of each unit and its spellings. A plural in -s or -es is implied. */
const DIMENSIONS: Record<string, Record<string, string>> = {
  number: {
    "1/100": "% percent",
    "pi/180": "° deg degree",
    "1": "rad radian",
    "10^3": "thousand",
    "10^6": "million",
    "10^9": "billion",
  },
  length: {
    "0.001": "mm millimeter millimetre",
    "0.01": "cm centimeter centimetre",
    "1": "m meter metre",
    "1000": "km kilometer kilometre",
    "0.0254": "in inch",
    "0.3048": "ft foot feet",
    "0.9144": "yd yard",
    "1609.344": "mi mile",
  },
  mass: { "0.001": "mg", "1": "g gram", "1000": "kg kilogram", "453.6": "lb pound", "28.35": "oz ounce" },
  time: { "1": "s sec second", "60": "min minute", "3600": "h hr hour", "86400": "day", "604800": "week" },
  volume: { "0.001": "ml milliliter millilitre", "1": "l liter litre" },
  money: { "0.01": "cent ¢", "1": "dollar" },
};

const UNITS = new Map(
  Object.entries(DIMENSIONS).flatMap(([dimension, sizes]) =>
    Object.entries(sizes).flatMap(([size, spellings]) =>
      spellings.split(" ").map((spelling) => [spelling, { dimension, size }] as const),
    ),
  ),
);

/** A sign or some words at the end. One letter is a unit only after a plain number and a space. */
const UNIT_SUFFIX =
  /(?:[%¢]|°(?: ?[CF])?|(?<=[\d})π²³ ])(?<!\\)[a-z]{2}[a-z ./'-]{0,40}|(?<=^-?[\d.,]{1,20} )(?:[mgshlJNWVK]|k?m\/[sh]))(?: ?\^ ?\{?[23]\}?|[²³])?$/gi;
/** Words that change a value or hedge it, and so cannot be dropped as a unit is. */
const NOT_A_UNIT =
  /\b(?:or|and|not|plus|minus|pi|hundred|dozen|half|halves|thirds?|quarters?|squared|cubed|factorial)\b/i;
const NUMBER_WORDS =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty".split(
    " ",
  );

/** A number or expression, with any unit. Null where it is not mathematics. */
export function readQuantity(text: string): Quantity | null {
  const spelledOut = NUMBER_WORDS.indexOf(text.toLowerCase());
  const whole = parseExpression(spelledOut < 0 ? text : String(spelledOut));

  const digits = /^(\d+(?:\.\d+)?) ?_ ?\{? ?\d+ ?\}?$/.exec(text)?.[1];
  const numeral = digits ? parseExpression(digits) : null;
  if (numeral && whole)
    return { kind: "quantity", written: numeral, unit: { dimension: "number", converted: whole } };

  return readWithUnit(text, whole !== null) ?? (whole && { kind: "quantity", written: whole });
}

/** Whether a text is just a number and a physical unit, without which `5 cm` would equal `5 m`. */
export function isMeasurement(text: string): boolean {
  if (!/^-?[\d.,/]{1,20} ?[a-z][a-z ]{0,30}(?:\^\{?[23]\}?|[²³])?$/i.test(text)) return false;
  const dimension = readQuantity(text)?.unit?.dimension;
  return dimension !== undefined && dimension !== "number" && dimension !== "money";
}

function readWithUnit(text: string, isExpression: boolean): Quantity | null {
  const [match] = text.matchAll(UNIT_SUFFIX);
  const written = match && parseExpression(text.slice(0, match.index));
  if (!match || !written) return null;

  const suffix = match[0]
    .toLowerCase()
    .replace(/^(square|sq\.?|cubic) | ?(?:\^.*|[²³]|squared|cubed)$|\.$/g, "");
  const power = /cub|[3³]/.test(match[0]) ? 3 : /sq|[2²]/.test(match[0]) ? 2 : 1;
  const name = /^(?:thousand|[mb]illion|percent)\b/.exec(suffix)?.[0] ?? suffix.replace(/(?<=°).*/, "");
  const unit =
    UNITS.get(name) ?? UNITS.get(name.replace(/(?<=..)s$/, "")) ?? UNITS.get(name.replace(/es$/, ""));
  if (!unit) {
    // Things counted ("18 eggs") are dropped, but `2xy` keeps its letters.
    const counted = !isExpression || /^[JNWVK]$/.test(match[0]);
    return counted && !NOT_A_UNIT.test(suffix) ? { kind: "quantity", written } : null;
  }
  const size = parseExpression(`(${unit.size})^${power}`);
  if (!size) return null;
  const converted: Expression = { kind: "binary", operator: "*", left: written, right: size };
  const dimension = power === 1 ? unit.dimension : `${unit.dimension}^${power}`;
  return { kind: "quantity", written, unit: { dimension, converted } };
}
