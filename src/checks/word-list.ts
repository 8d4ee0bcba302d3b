/** The source of a pattern that matches any one of `words`, which white space separates. */
export function oneOf(words: string): string {
  return `(?:${words.trim().split(/\s+/).join("|")})`;
}
