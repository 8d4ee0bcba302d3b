import { z } from "zod";
import { messageOf } from "./errors.js";

/** JavaScript's syntax, and Python's `(?is)` and `(?P<name>…)`, as most patterns come from evaluations written in it. */
export function compilePattern(source: string): RegExp {
  const [inline = "", flags = ""] = /^\(\?([ims]+)\)/.exec(source) ?? [];
  // Unicode mode refuses a needless escape, such as `\:`, so it is on only where it is needed.
  const unicode = /\\p\{/i.test(source) ? "u" : "";
  const body = source.slice(inline.length).replaceAll("(?P<", "(?<");
  return new RegExp(body, [...new Set(`gm${flags}${unicode}`)].join(""));
}

export const AnswerPattern = z
  .string()
  .min(1)
  .max(500)
  .superRefine((source, context) => {
    try {
      compilePattern(source);
    } catch (error) {
      context.addIssue(`must be a regular expression (${messageOf(error).split(": ").at(-1)})`);
    }
  })
  .meta({
    format: "regex",
    description:
      "A regular expression for where the answer stands: the first group of its last match, or that whole match. " +
      "A solution that it does not match has no answer. The syntax is JavaScript's, with `^` and `$` at each line, " +
      "and Python's `(?P<name>…)`, `(?i)` and `(?s)`. A pattern that takes over about 0.2 seconds is refused.",
  });
