import { messageOf, StepwiseError } from "../core/errors.js";
import { decodeText, readBytes } from "../core/text-file.js";
import { excerpt } from "../core/validate.js";
import { readCsv } from "./csv.js";
import { isParquet, readParquet } from "./parquet.js";

export interface Row {
  readonly value: unknown;
  /** Where a person would find it, such as `data.jsonl, line 7`. */
  readonly place: string;
}

/** The rows of a JSON Lines, CSV or Parquet file, or of a JSON file that holds a list or one row. */
export async function readRows(path: string): Promise<Row[]> {
  const rows = await rowsOf(await readBytes(path, "invalid_data"), path);
  if (rows.length === 0) throw new StepwiseError("invalid_data", `${path} has no rows. Check the path.`);
  return rows;
}

/** The same from a file's bytes, which may hold none. */
export async function rowsOf(bytes: Buffer, path: string): Promise<Row[]> {
  if (isParquet(bytes)) return numbered(await readParquet(bytes, path), path);
  const text = decodeText(bytes).replace(/\r\n?/g, "\n");
  const isJson = /\.(jsonl?|ndjson)$/i.test(path) || /^\s*([[{]|$)/.test(text);
  return isJson ? (asDocument(text, path) ?? asLines(text, path)) : readCsv(text, path);
}

/** Says which fields are not `used`, as a misspelt or unknown one would change the result in silence. */
export function noteUnused(
  rows: readonly Row[],
  used: readonly string[],
  notify: (message: string) => void,
): void {
  const fields = new Set(rows.flatMap(({ value }) => Object.keys(Object(value))));
  const unused = [...fields].filter((field) => !used.includes(field));
  if (unused.length > 0)
    notify(`These fields of the rows are not used: ${unused.slice(0, 20).map(excerpt).join(", ")}.`);
}

function numbered(values: readonly unknown[], path: string): Row[] {
  return values.map((value, index) => ({ value, place: `${path}, row ${index + 1}` }));
}

function asDocument(text: string, path: string): Row[] | undefined {
  try {
    const document: unknown = JSON.parse(text.trim());
    if (Array.isArray(document)) return numbered(document, path);
    const line = text.slice(0, text.length - text.trimStart().length).split("\n").length;
    return [{ value: document, place: `${path}, line ${line}` }];
  } catch (cause) {
    // What opens with a list or a lone brace was not meant as JSON Lines, and its first line is not at fault.
    if (!/^\s*(\[|\{[ \t]*[\r\n])/.test(text)) return undefined;
    throw notJson(`${path}, line ${faultyLine(text, cause)}`, cause);
  }
}

function faultyLine(text: string, cause: unknown): number {
  const start = text.length - text.trimStart().length;
  const position = /JSON at position (\d+)/.exec(messageOf(cause))?.[1];
  const end = position ? start + Number(position) : firstUnexpectedToken(text, start);
  return text.slice(0, end).split("\n").length;
}

/** V8 gives no position for this fault, so we bisect for the longest start of the text that lacks it. */
function firstUnexpectedToken(text: string, start: number): number {
  let [clean, faulty] = [start, text.trimEnd().length];
  while (faulty - clean > 1) {
    const middle = Math.floor((clean + faulty) / 2);
    try {
      JSON.parse(text.slice(start, middle));
      clean = middle;
    } catch (error) {
      if (messageOf(error).startsWith("Unexpected token")) faulty = middle;
      else clean = middle;
    }
  }
  return clean;
}

function asLines(text: string, path: string): Row[] {
  return text.split("\n").flatMap((line, index) => {
    const place = `${path}, line ${index + 1}`;
    try {
      return line.trim() ? [{ value: JSON.parse(line.trim()), place }] : [];
    } catch (cause) {
      throw notJson(place, cause);
    }
  });
}

function notJson(place: string, cause: unknown): StepwiseError {
  const message = `${place} is not JSON (${messageOf(cause).replace(/\s+/g, " ")}). Mend the row, or take it out.`;
  return new StepwiseError("invalid_data", message, { cause });
}
