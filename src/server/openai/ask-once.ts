import { limits } from "../../core/limits.js";
import {
  addUsage,
  type ExtendOptions,
  noUsage,
  type Path,
  rootPath,
  type Solver,
} from "../../core/solver.js";
import { completionOf } from "./completion.js";
import { findObstacle, needsServer } from "./obstacles.js";
import { readPlainChat, type SolverChat } from "./plain-chat.js";

/** OpenAI's own default. */
const TEMPERATURE = 1;

/** Puts a request to the solver as it is, in one call, and has `read` take the reply. */
export async function askOnce<T>(
  solver: Solver,
  chat: SolverChat,
  read: (reply: Response) => Promise<T>,
  signal: AbortSignal,
): Promise<T> {
  if (solver.relay) return solver.relay({ path: "/chat/completions", body: chat }, read, signal);
  const obstacle = findObstacle(chat);
  if (obstacle) throw needsServer(obstacle);
  const {
    conversation,
    seed,
    temperature = TEMPERATURE,
    maxTokens = limits.sampleTokens,
  } = readPlainChat(chat);
  const reply = await completionOf(
    chat,
    () => solver.name,
    async (onText) => {
      let usage = noUsage;
      const onUsage: ExtendOptions["onUsage"] = (spent) => {
        usage = addUsage(usage, spent);
      };
      const options = { conversation, seed, temperature, maxTokens, onText, onUsage };
      const [sample] = solver.extend(rootPath(""), { ...options, n: 1, until: "end" }, signal);
      const { text, state } = await (sample as Promise<Path>);
      return { text, cut: state === "cut", usage };
    },
  );
  return read(reply);
}
