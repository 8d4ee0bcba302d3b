import type { ChatReply } from "../core/chat.js";

/** Parts a reply from its `<think>` block. Some templates open the block in the prompt, so only its end shows. */
export function partThinking(written: string): Pick<ChatReply, "text" | "reasoning"> {
  const [, opened] = /^\s*<think>(.*)/s.exec(written) ?? [];
  const [, reasoning, text] = /^(.*?)<\/think>\s*(.*)/s.exec(opened ?? written) ?? [];
  if (reasoning !== undefined) return { text: text ?? "", reasoning };
  return opened === undefined ? { text: written, reasoning: "" } : { text: "", reasoning: opened };
}
