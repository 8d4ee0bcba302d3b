import Fraction from "fraction.js";
import type { NumberLiteral } from "./tree.js";

export interface Numeral {
  literal: NumberLiteral;
  length: number;
}

/** Which of the notations that span a gap can be meant at this place. */
export interface NumeralContext {
  /** False in a list of arguments, where `12,345` is two numbers. */
  commasGroup: boolean;
  /** False in an exponent, where `x^2 1/2` holds no mixed number. */
  mixedNumbers: boolean;
}

const maxExponent = 400;
const vulgar = /^(\d*) ?([¼-¾⅐-⅞])/;
const mixedPlain = /^(\d+) (\d+)\/(\d+)(?![\d^!]|\.\d)/;
const mixedLatex = /^(\d+)(?:\s|\\[,;! ])*\\[dt]?frac\s*(?:\{(\d+)\}|(\d))\s*(?:\{(\d+)\}|(\d))(?!\^)/;
const inBase = /^(\d[\dA-F]*)_(?:\{(\d\d?)\}|(\d\d?))/;
const repeating = /^(\d*)\.(\d*)\\(?:overline|bar|dot)\s*(?:\{(\d+)\}|(\d))/;
const decimalAfter = (separator: string): RegExp =>
  new RegExp(
    String.raw`^(?=\.?\d)([1-9]\d{0,2}(?:(?:${separator})\d{3}(?!\d))+|\d*)(?:\.(\d+))?(?:[eE]([-+]?\d+))?`,
  );
const groupedByAny = decimalAfter(String.raw`,\\! ?|\{,\}|\\,|,`);
const groupedByLatex = decimalAfter(String.raw`,\\! ?|\{,\}|\\,`);

/** The number that `text` starts with, in any notation. */
export function readNumeral(text: string, context: NumeralContext): Numeral | null {
  return (
    readVulgar(text) ??
    (context.mixedNumbers ? readMixed(text) : null) ??
    readInBase(text) ??
    readRepeating(text) ??
    readDecimal(text, context.commasGroup ? groupedByAny : groupedByLatex)
  );
}

function numeral(written: string, value: Fraction, decimals = 0): Numeral {
  return { literal: { kind: "number", value, decimals }, length: written.length };
}

function readVulgar(text: string): Numeral | null {
  const [written, whole = "", glyph = ""] = vulgar.exec(text) ?? [];
  if (!written) return null;
  return numeral(written, new Fraction(glyph.normalize("NFKD").replace("⁄", "/")).add(BigInt(whole)));
}

function readMixed(text: string): Numeral | null {
  const match = mixedPlain.exec(text) ?? mixedLatex.exec(text);
  if (!match) return null;
  const [whole = 0n, top = 0n, bottom = 0n] = match.slice(1).filter(Boolean).map(BigInt);
  return top < bottom ? numeral(match[0], new Fraction(whole * bottom + top, bottom)) : null;
}

function readInBase(text: string): Numeral | null {
  const [written, digits = "", braced, bare] = inBase.exec(text) ?? [];
  if (!written) return null;
  const base = BigInt(braced ?? bare ?? 0);
  const values = [...digits].map((digit) => BigInt(`0x${digit}`));
  if (values.some((value) => value >= base)) return null;
  return numeral(written, new Fraction(values.reduce((total, value) => total * base + value)));
}

function readRepeating(text: string): Numeral | null {
  const [written, whole, fixed, braced, bare] = repeating.exec(text) ?? [];
  return written ? numeral(written, new Fraction(`${whole || 0}.${fixed}(${braced ?? bare})`)) : null;
}

function readDecimal(text: string, pattern: RegExp): Numeral | null {
  const [written, whole = "", fraction = "", exponent = "0"] = pattern.exec(text) ?? [];
  if (!written || Math.abs(Number(exponent)) > maxExponent) return null;
  const digits = new Fraction(BigInt(whole.replace(/\D/g, "") + fraction));
  const decimals = fraction.length - Number(exponent);
  const shift = 10n ** BigInt(Math.abs(decimals));
  return numeral(written, decimals > 0 ? digits.div(shift) : digits.mul(shift), decimals);
}
