import type { Chat, ChatMessage, ChatOptions, ChatReply } from "../../../core/chat.js";
import type { SolverUsage } from "../../../core/solver.js";

export const TRIES = 3;
/** The first try may be greedy. A second one would only repeat it. */
export const RETRY_TEMPERATURE = 0.6;

export interface Question<Verdict> {
  readonly messages: readonly ChatMessage[];
  /** Follows a reply that has no verdict. */
  readonly reminder: string;
  /** Undefined where the reply has none. */
  readonly read: (reply: ChatReply, reminded: boolean) => Verdict | undefined;
}

export interface Answer<Verdict> {
  /** Undefined if no try gave one. */
  readonly verdict?: Verdict;
  /** The last one. */
  readonly reply: ChatReply;
  /** What the judge wrote on the way to its verdict. */
  readonly analysis: string;
}

/** Asks until a reply has a verdict. Each try takes the next seed. */
export async function askJudge<Verdict>(
  judge: Chat,
  { messages, reminder, read }: Question<Verdict>,
  {
    onUsage,
    ...options
  }: ChatOptions & { readonly seed: number; readonly onUsage: (usage: SolverUsage) => void },
  signal: AbortSignal,
): Promise<Answer<Verdict>> {
  let analysis = "";
  for (let tries = 0; ; tries++) {
    const followUp: ChatMessage[] = [
      { role: "assistant", content: analysis },
      { role: "user", content: reminder },
    ];
    const retry = tries > 0 && { seed: options.seed + tries, temperature: RETRY_TEMPERATURE };
    const reply = await judge.chat(
      [...messages, ...(analysis ? followUp : [])],
      { ...options, ...retry },
      signal,
    );
    onUsage(reply.usage);
    const verdict = read(reply, analysis !== "");
    if (verdict !== undefined || tries + 1 === TRIES)
      return { verdict, reply, analysis: analysis || reply.text.trim() || reply.reasoning };
    // A whole analysis lacks only its last word, which is cheaper to ask for than another analysis.
    analysis = tries === 0 && !reply.cut ? reply.text.trim() : "";
  }
}
