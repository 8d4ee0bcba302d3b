import { type Conversation, textOf } from "../../core/conversation.js";
import { limits as fixed, type Limits } from "../../core/limits.js";
import { type SolveNode, SolveRequest } from "../../core/solve-schema.js";
import type { Path, Solver } from "../../core/solver.js";
import { validate } from "../../core/validate.js";
import type { Verifier } from "../../core/verifier.js";
import { solve } from "../../search/solve.js";
import type { Written } from "./completion.js";
import type { FirstSample } from "./first-sample.js";
import { cannotSearch, findObstacle } from "./obstacles.js";
import { readPlainChat, type SolverChat } from "./plain-chat.js";

export interface Plan {
  readonly request: SolveRequest;
  readonly conversation: Conversation;
  readonly first?: FirstSample;
}

/** The search that answers a chat. Throws where none can. */
export function planSearch(
  chat: SolverChat,
  options: Partial<SolveRequest>,
  limits: Limits,
  first?: FirstSample,
): Plan {
  const obstacle = findObstacle(chat);
  if (obstacle) throw cannotSearch(obstacle);
  const { conversation, temperature, seed, maxTokens } = readPlainChat(chat);
  const turns = conversation.messages.filter(({ role }) => role === "user");
  // The default limit must not cut off samples that are only as long as the first.
  const room =
    first &&
    Math.max(SolveRequest.shape.max_sample_tokens.parse(undefined), 2 * first.usage.completionTokens);
  const limit = maxTokens ?? room;
  const fromChat = {
    problem: turns.map(textOf).join("\n\n"),
    temperature,
    seed,
    max_sample_tokens: limit && Math.min(limit, fixed.sampleTokens),
  };
  const request = validate(SolveRequest, { ...fromChat, ...options }, { subject: "The search", limits });
  return { request, conversation: { ...conversation, thinks: first?.thought }, first };
}

export async function search(
  plan: Plan,
  { solver, verifier }: { solver: Solver; verifier: Verifier },
  signal: AbortSignal,
): Promise<Written> {
  const texts = new Map<string | null, string>();
  let longest = "";
  const onNode = ({ id, parent, text }: SolveNode) => {
    const whole = (texts.get(parent) ?? "") + text;
    texts.set(id, whole);
    if (whole.length > longest.length) longest = whole;
  };
  const stepwise = await solve(plan.request, { solver: solverFor(plan, solver), verifier }, signal, onNode);
  const { solution, usage } = stepwise;
  return {
    // Where a limit left no solution finished, an app expects the text that was cut off.
    text: solution ?? longest,
    cut: solution === null,
    usage: { promptTokens: usage.solver_prompt_tokens, completionTokens: usage.solver_completion_tokens },
    stepwise,
  };
}

/** The solver as a strategy sees it: it answers the conversation, and its first whole sample is the one in hand. */
function solverFor({ conversation, first }: Plan, solver: Solver): Solver {
  let unused = first;
  return {
    get name() {
      return solver.findModels ? conversation.model : solver.name;
    },
    extend(path, options, signal) {
      if (!unused || path.text || options.until !== "end")
        return solver.extend(path, { ...options, conversation }, signal);
      const { text, usage } = unused;
      unused = undefined;
      options.onUsage(usage);
      const reused: Path = { ...path, text, state: "finished", tokens: usage.completionTokens };
      const others = options.n > 1 ? this.extend(path, { ...options, n: options.n - 1 }, signal) : [];
      return [Promise.resolve(reused), ...others];
    },
  };
}
