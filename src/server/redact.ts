/** A shorter match may be chance, unless it is the whole of a text. */
const QUOTE_LENGTH = 16;
const SHORTEST_TEXT = 6;
const MESSAGE_LENGTH = 2_000;
/** A longer request is searched at every few places of the message, so that the cost stays bounded. */
const CHARACTERS_PER_STRIDE = 250_000;
const MARK = "[the request's text]";

const PROMPT_FIELDS = ["problem", "steps", "solution", "candidates", "messages", "input", "instructions"];
const NOT_TEXT = ["role", "type"];

/**
 * `message` without what it quotes of a request's prompts. Solvers echo them in their errors, escaped and shortened in
 * ways of their own, so all goes from the first quoted word to the last.
 */
export function withoutPrompts(message: string, body: unknown): string {
  const texts = [body, Object(body).search].flatMap((part) =>
    PROMPT_FIELDS.flatMap((field) => textsIn(Object(part)[field])),
  );
  const [all, shown] = [texts.join("\0"), message.slice(0, MESSAGE_LENGTH)];
  const stride = Math.ceil(all.length / CHARACTERS_PER_STRIDE) || 1;
  let [start, end] = [shown.length, 0];
  const hide = (from: number, to: number): void => {
    [start, end] = [Math.min(start, Math.max(0, from)), Math.max(end, to)];
  };
  for (let at = 0; at + QUOTE_LENGTH <= shown.length; at += stride) {
    if (all.includes(shown.slice(at, at + QUOTE_LENGTH)))
      hide(at - stride + 1, at + QUOTE_LENGTH + stride - 1);
  }
  for (const text of texts) {
    if (text.length < SHORTEST_TEXT || text.length >= QUOTE_LENGTH || !shown.includes(text)) continue;
    hide(shown.indexOf(text), shown.lastIndexOf(text) + text.length);
  }
  if (end === 0) return message;
  return shown.slice(0, start).replace(/\S*$/, "") + MARK + shown.slice(end).replace(/^\S*/, "");
}

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => (NOT_TEXT.includes(key) ? [] : textsIn(inner)));
}
