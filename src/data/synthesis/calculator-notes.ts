import { isNumber, resultOf } from "../injector/calculations.js";
import { NUMERAL, numeralValue, written } from "../injector/numerals.js";

const NOTE = /=\s*\$?\s*<<([\d.+\-*/() ]+)=([\d.]+)>>\s*\$?[\d,]*\.?\d+/;
const LATEX: Record<string, string> = { "*": "\\times", "/": "\\div" };

/** A line such as `He has 2 x 16 = <<2*16=32>>32 slices`, as a draft writes it. Null if its note is unclear. */
export function draftLine(line: string): string | null {
  const note = NOTE.exec(line);
  if (!note) return line.includes("<<") ? null : sentence(prose(line));
  const terms = (note[1]?.match(/[\d.]+|\S/g) ?? []).map((term) => (/\d/.test(term) ? Number(term) : term));
  const operands = terms.filter(isNumber);
  const after = line.slice(note.index + note[0].length);
  // The calculation as the reader sees it starts as many numbers back as the note has operands.
  const shown = [...line.slice(0, note.index).matchAll(NUMERAL)].slice(-operands.length);
  const agrees =
    shown.length === operands.length && shown.every((match, i) => numeralValue(match[0]) === operands[i]);
  const result = Number(note[2]);
  if (!agrees || operands.length < 2 || after.includes("<<") || resultOf(terms) !== result) return null;
  const before = line.slice(0, shown[0]?.index).replace(/[$(]+$/, "");
  const working = terms.map((term) => LATEX[term] ?? term).join(" ");
  return sentence(
    `${prose(before)}$${working.replace(/(?<=\() | (?=\))/g, "")} = ${written(result)}$${prose(after)}`,
  );
}

function prose(text: string): string {
  return text.replaceAll("$", "\\$");
}

function sentence(text: string): string {
  return text.trim().replace(/(?<![.!?:])$/, ".");
}
