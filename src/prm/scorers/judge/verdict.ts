import type { ChatReply } from "../../../core/chat.js";

export interface Verdict {
  /** From 0, or null where the judge finds every step right. */
  readonly firstError: number | null;
}

/** Undefined unless the reply is whole and names one step that exists, or none. */
export function readVerdict(
  { text, reasoning, cut }: Pick<ChatReply, "text" | "reasoning" | "cut">,
  tag: string,
  steps: number,
): Verdict | undefined {
  if (cut) return undefined;
  // A server may file a whole reply as reasoning. A model changes its mind there, so its last word counts.
  const stated = text.trim() ? statements(text, tag) : statements(reasoning, tag).slice(-1);
  const [value, ...others] = new Set(stated.map(meaning));
  if (value === undefined || others.length > 0) return undefined;
  if (value === null) return { firstError: null };
  return value >= 1 && value <= steps ? { firstError: value - 1 } : undefined;
}

/** What stands in each tag, or after `Verdict:` on its line. */
function statements(text: string, tag: string): string[] {
  const pattern = new RegExp(`<${tag}>([^<]{0,80})(?:</|$)|\\b${tag}\\**:([^<\\n]{0,80})(?=\\n|$)`, "gi");
  return [...text.matchAll(pattern)]
    .map((match) => (match[1] ?? match[2] ?? "").replace(/\\(?:boxed|text)|[*`${}"]|\.\s*$/g, "").trim())
    .filter((stated) => stated !== "" && stated !== "X");
}

function meaning(stated: string): number | null | undefined {
  if (/^(?:none|no errors?)$/i.test(stated)) return null;
  const number = /^(?:step[ _]?)?(\d+)$/i.exec(stated)?.[1];
  return number === undefined ? undefined : Number(number);
}
