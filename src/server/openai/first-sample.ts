import type { Conversation } from "../../core/conversation.js";
import { limits } from "../../core/limits.js";
import type { SolverUsage } from "../../core/solver.js";
import { readAnswer } from "../../search/reading.js";
import { Reply } from "../../solver/openai/reply.js";
import { partThinking } from "../../solver/thinking.js";
import { chunksOf } from "./chunks.js";

export interface FirstSample {
  readonly text: string;
  readonly thought: boolean;
  readonly usage: SolverUsage;
}

/** A reply that is read to its end, so that it can be judged first and still be passed on. */
export async function hold(reply: Response): Promise<Response> {
  return new Response(await reply.arrayBuffer(), reply);
}

/** The reply as a search's first sample, if it is whole and has a marked answer. */
export async function readFirstSample(
  held: Response,
  { messages }: Conversation,
): Promise<FirstSample | undefined> {
  if (!held.ok) return undefined;
  const reply = new Reply({ body: { messages }, basePath: undefined, prefilled: false });
  try {
    for await (const chunk of chunksOf(held.clone())) reply.add(chunk);
  } catch {
    // What we cannot read is the client's to judge.
    return undefined;
  }
  const { text } = reply.content;
  if (reply.ending !== "stop" || text.length > limits.textLength || !readAnswer(text).answer_marked)
    return undefined;
  const thought = Boolean(reply.reasoning.text.trim() || partThinking(text).reasoning.trim());
  return { text, thought, usage: reply.usage(Number.POSITIVE_INFINITY) };
}
