/** In JSON, `"\boxed"` with one backslash is valid, and is a backspace followed by `oxed`. */
const SWALLOWED_ESCAPE =
  /[\b\f](?=[a-z])|\t(?=(?:imes|ext(?:bf|it)?|frac|heta|riangle)\b)|\r(?=ight(?:arrow)?\b)/g;
/** Composing sorts a letter's marks in quadratic time. Unicode's stream-safe form allows 30. */
const PILED_MARKS = /(\p{M}{30})\p{M}+/gu;

/** Takes out what an editor, a platform or a slip in escaping adds to a text, so that it cannot move a score. */
export function normalise(text: string): string {
  return text
    .replace(PILED_MARKS, "$1")
    .normalize("NFC")
    .replace(SWALLOWED_ESCAPE, (control) => JSON.stringify(control).slice(1, -1))
    .replace(/[\uFEFF\u200B]/g, "")
    .replace(/\u00A0/g, " ")
    .split(/\r\n?|\n/)
    .map((line) => line.trimEnd())
    .join("\n")
    .trim();
}
