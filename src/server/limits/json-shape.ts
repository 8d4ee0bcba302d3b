import { LimitError, type Limits } from "../../core/limits.js";

/**
 * Counts the values in JSON, and refuses too many or too deep, without building any: 16 MiB of `{},` would parse
 * into a third of a gigabyte. Whether the text is valid is left to the parser.
 */
export function scanJson(text: string, { jsonDepth, jsonValues }: Limits): number {
  let [depth, values] = [0, 1];
  for (let at = 0; at < text.length; at++) {
    switch (text[at]) {
      case '"':
        for (at++; at < text.length && text[at] !== '"'; at++) if (text[at] === "\\") at++;
        continue;
      case "]":
      case "}":
        depth--;
        continue;
      case "[":
      case "{":
        if (++depth > jsonDepth)
          throw new LimitError("jsonDepth", `The body is nested more than ${jsonDepth} deep. Flatten it.`);
        break;
      case ",":
        break;
      default:
        continue;
    }
    if (++values > jsonValues)
      throw new LimitError("jsonValues", `The body holds more than ${jsonValues} values. Send less at once.`);
  }
  return values;
}
