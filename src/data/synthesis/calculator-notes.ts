import { evaluate } from "../../math/expression/evaluate.js";
import { parseExpression } from "../../math/expression/parse.js";
import { toReal } from "../../math/expression/value.js";
import { NUMERAL, numeralValue, written } from "../injector/numerals.js";

/** A number, an operator or a bracket. */
export type Term = number | string;

/** A line of a word problem's solution: some words, around one calculation or none. */
export interface NotedLine {
  readonly before: string;
  readonly terms: readonly Term[];
  readonly result: number;
  readonly after: string;
}

const NOTE = /=\s*\$?\s*<<([\d.+\-*/() ]+)=([\d.]+)>>\s*\$?[\d,]*\.?\d+/;
const LATEX: Record<string, string> = { "*": "\\times", "/": "\\div" };

/** Reads a line with a calculator note, as in `He has 2 x 16 = <<2*16=32>>32 slices`. Null if it is unclear. */
export function readCalculation(line: string): NotedLine | null {
  const note = NOTE.exec(line);
  if (!note) return line.includes("<<") ? null : { before: line, terms: [], result: Number.NaN, after: "" };
  const terms = (note[1]?.match(/[\d.]+|\S/g) ?? []).map((term) => (/\d/.test(term) ? Number(term) : term));
  const operands = terms.filter((term) => typeof term === "number");
  const after = line.slice(note.index + note[0].length);

  // The calculation as the reader sees it starts as many numbers back as the note has operands.
  const shown = [...line.slice(0, note.index).matchAll(NUMERAL)].slice(-operands.length);
  const agrees =
    shown.length === operands.length && shown.every((match, i) => numeralValue(match[0]) === operands[i]);
  const result = Number(note[2]);
  if (!agrees || operands.length < 2 || after.includes("<<") || resultOf(terms) !== result) return null;
  return { before: line.slice(0, shown[0]?.index).replace(/[$(]+$/, ""), terms, result, after };
}

export function resultOf(terms: readonly Term[]): number | null {
  const expression = parseExpression(terms.join(" "));
  const value = expression && evaluate(expression);
  const real = value && toReal(value);
  return real === null ? null : Number(written(real));
}

export function writeCalculation({ before, terms, result, after }: NotedLine): string {
  const prose = (text: string): string => text.replaceAll("$", "\\$");
  const calculation = terms
    .map((term) => LATEX[term] ?? term)
    .join(" ")
    .replaceAll("( ", "(")
    .replaceAll(" )", ")");
  const line =
    terms.length > 0 ? `${prose(before)}$${calculation} = ${written(result)}$${prose(after)}` : prose(before);
  return line.trim().replace(/(?<![.!?:])$/, ".");
}
