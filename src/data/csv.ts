import { type Info, parse } from "csv-parse/sync";
import { messageOf, StepwiseError } from "../core/errors.js";
import { excerpt } from "../core/validate.js";

/** Every layout has one of these columns. It gives away the header, under any title, and the delimiter beside it. */
const HEADER = /(^|[,;\t|]) *"? *(?:problem|question|prompt|modified_question) *"? *([,;\t|]|$)/im;

/** These hold JSON. Any other cell stays a text, as an answer such as `007` or `[1, 2]` must. */
const JSON_COLUMNS = new Set([
  ...["steps", "completions", "modified_process", "prefix", "candidates", "options", "choices"],
  ...["label", "labels", "error_steps", "answer_index", "recorded"],
  ...["partial", "raw", "final_answer_correct", "is_multiple_answer"],
]);

const SUMMARY = /^(?:(?:grand |sub-?)?totals?|sum|average|mean|count):?$/i;
const FIGURE = /^-?\p{Sc}?[\d.,\s]+[%\p{Sc}]?$/u;

export function readCsv(text: string, path: string): { value: unknown; place: string }[] {
  const header = HEADER.exec(text);
  if (!header)
    throw invalid(
      `${path} is neither JSON, nor CSV with a column named problem, question or prompt. Add that header.`,
    );
  const firstLine = text.slice(0, header.index).split("\n").length;
  const [names, ...records] = recordsOf(text, header[2] || header[1] || ",", firstLine, path);
  const columns = names?.record.map((name) => name.trim().toLowerCase().replaceAll(" ", "_")) ?? [];
  const twice = columns.find((name, index) => name && columns.indexOf(name) < index);
  if (twice) throw invalid(`${path} has two columns named \`${excerpt(twice)}\`. Rename one.`);

  const rows = records.filter(({ record }) => !isSummary(record));
  return rows.map(({ record, info }) => {
    const place = `${path}, line ${info.lines - record.join("").split("\n").length + 1}`;
    if (record.slice(columns.length).some((cell) => cell.trim()))
      throw invalid(
        `${place} has more cells than the header. Put a text that holds the delimiter in double quotes.`,
      );
    const cells = columns.flatMap((name, index) => {
      const cell = record[index]?.trim();
      return name && cell ? [[name, JSON_COLUMNS.has(name) ? jsonIn(cell, name, place) : cell]] : [];
    });
    return { value: Object.fromEntries(cells), place };
  });
}

/** A spreadsheet's own row: a word such as "Total", and nothing but figures beside it. */
function isSummary(record: readonly string[]): boolean {
  const [label = "", ...others] = record
    .map((cell) => cell.trim())
    .filter((cell) => cell && !FIGURE.test(cell));
  return others.length === 0 && SUMMARY.test(label);
}

function recordsOf(
  text: string,
  delimiter: string,
  from_line: number,
  path: string,
): { record: string[]; info: Info }[] {
  const lenient = {
    relax_column_count: true,
    relax_quotes: true,
    ltrim: true,
    skip_records_with_empty_values: true,
  };
  try {
    return parse(text, { ...lenient, delimiter, from_line, info: true }) as never;
  } catch (cause) {
    throw invalid(`${path} is not valid CSV (${messageOf(cause)}). Mend its quotes.`);
  }
}

function jsonIn(cell: string, column: string, place: string): unknown {
  try {
    // Spreadsheets write TRUE.
    return JSON.parse(/^(true|false)$/i.test(cell) ? cell.toLowerCase() : cell);
  } catch {
    throw invalid(
      `${place}: \`${column}\` must hold JSON, such as ["first", "second"], 2 or true. Mend the cell.`,
    );
  }
}

function invalid(message: string): StepwiseError {
  return new StepwiseError("invalid_data", message);
}
