import { z } from "zod";

const Option = z.union([z.string(), z.number()]).transform((text) => String(text).trim());
const Label = z.string().regex(/^[a-z\d]$/i);

/** A question's options as `[label, text]`: from a list, ARC's two lists, or a map by letter. */
export const Options = z.union(
  [
    z.array(Option).max(26).transform(lettered),
    z
      .object({ label: z.array(Label), text: z.array(Option) })
      .refine(({ label, text }) => label.length === text.length)
      .transform(({ label, text }) =>
        text.map((each, index): [string, string] => [label[index] as string, each]),
      ),
    z.record(Label, Option).transform((map) => Object.entries(map)),
  ],
  "must be a list of at most 26 texts, or a text for each letter",
);
export type Options = z.infer<typeof Options>;

export function letterAt(index: number): string {
  return String.fromCharCode(65 + index);
}

/** AQuA's options bring their letters with them, as in `A)21`. */
function lettered(texts: string[]): [string, string][] {
  const own = texts.map((text, index) => new RegExp(`^\\(?${letterAt(index)}[).:]\\s*`, "i").exec(text)?.[0]);
  return texts.map((text, index) => [
    letterAt(index),
    own.includes(undefined) ? text : text.slice(own[index]?.length),
  ]);
}

/** Where the options stand that `answer` names, by their labels or by one's text. None if it names none. */
export function placesOf(answer: string, options: Options): number[] {
  const labels = options.map(([label]) => label.toUpperCase());
  const byLabel = (text: string): number[] =>
    [...text.replace(/[\s(),.]/g, "")].map((each) => labels.indexOf(each));
  const byText = options.findIndex(([, text]) => text === answer);
  const places = byLabel(answer.toUpperCase());
  // `BAD` may be an option's text, but a lone `B` is a letter.
  if (byText >= 0 && (places.length > 1 || places.includes(-1))) return [byText];
  return places.includes(-1) ? [] : places;
}
