/** The index of the `}` that closes the `{` at `open`, or -1. */
export function closingBrace(text: string, open: number): number {
  let depth = 0;
  for (let at = open; at < text.length; at++) {
    if (text[at] === "\\") at++;
    else if (text[at] === "{") depth++;
    else if (text[at] === "}" && --depth === 0) return at;
  }
  return -1;
}

/** How many brackets enclose each character. Any kind closes any other, as in `[0, 1)`. */
function depths(text: string): number[] {
  let depth = 0;
  return text.split("").map((char) => {
    if ("([{".includes(char)) return depth++;
    return ")]}".includes(char) ? --depth : depth;
  });
}

/** Cuts at each match of the global `separator` that lies outside all brackets. */
export function splitOutside(text: string, separator: RegExp): { parts: string[]; separators: string[] } {
  const depth = depths(text);
  const parts: string[] = [];
  const separators: string[] = [];
  let start = 0;
  for (const { 0: found, index } of text.matchAll(separator)) {
    if (depth[index] !== 0) continue;
    parts.push(text.slice(start, index).trim());
    separators.push(found.trim());
    start = index + found.length;
  }
  return { parts: [...parts, text.slice(start).trim()], separators };
}

/** The parts of a text that is one bracketed whole: `(1, 2]` is, and `(a)(b)` is not. */
export function unwrap(text: string): { brackets: string; inner: string } | null {
  if (!/^[([{].*[)\]}]$/s.test(text) || depths(text).indexOf(0, 1) !== text.length - 1) return null;
  return { brackets: `${text[0]}${text.at(-1)}`, inner: text.slice(1, -1).trim() };
}

/** Drops brackets at either end that have no partner, as when an expression is cut out of an aside. */
export function dropStrayBrackets(text: string): string {
  const depth = depths(text);
  const stray = depth.findIndex((level) => level < 0);
  if (stray >= 0) return text.slice(0, stray);
  return text.replace(/\s?[([]$/, "").replace(/^\((?=[^)\]]*$)/, "");
}
