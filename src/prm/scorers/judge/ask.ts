import type { Chat, ChatMessage } from "../../../core/chat.js";
import type { SolverUsage } from "../../../core/solver.js";
import type { ScoreRequest } from "../../scorer.js";
import { judgePrompt } from "./prompt.js";
import { readVerdict, type Verdict } from "./verdict.js";

export const TRIES = 3;
/** The first try is greedy. A second one would only repeat it. */
export const RETRY_TEMPERATURE = 0.6;

export interface AskOptions {
  /** For each reply. */
  readonly maxTokens: number;
  readonly seed: number;
  readonly onUsage: (usage: SolverUsage) => void;
}

/** Undefined if no try gives a verdict that can be read. */
export async function askJudge(
  judge: Chat,
  solution: ScoreRequest,
  { maxTokens, seed, onUsage }: AskOptions,
  signal: AbortSignal,
): Promise<Verdict | undefined> {
  const { question, reminder, tag } = judgePrompt(solution);
  let followUp: ChatMessage[] = [];
  for (let tries = 0; tries < TRIES; tries++) {
    const options = { maxTokens, seed: seed + tries, temperature: tries === 0 ? 0 : RETRY_TEMPERATURE };
    const reply = await judge.chat([{ role: "user", content: question }, ...followUp], options, signal);
    onUsage(reply.usage);
    const verdict = readVerdict(reply, tag, solution.steps.length);
    if (verdict) return verdict;
    // A whole analysis lacks only its last line, which is cheaper to ask for than another analysis.
    const lacksOnlyVerdict = tries === 0 && !reply.cut && reply.text.trim() !== "";
    followUp = lacksOnlyVerdict
      ? [
          { role: "assistant", content: reply.text },
          { role: "user", content: reminder },
        ]
      : [];
  }
  return undefined;
}
