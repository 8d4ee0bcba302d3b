/** The source of a pattern that matches any one of `words`, which white space separates. An underscore stands for a space. */
export function oneOf(words: string): string {
  return `(?:${words.trim().split(/\s+/).join("|").replaceAll("_", " ")})`;
}

/** Finds any one of `words`, whole and in either case. */
export const anyOf = (words: string): RegExp => new RegExp(String.raw`\b${oneOf(words)}\b`, "i");
