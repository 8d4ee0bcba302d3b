import type { Conversation } from "../../core/conversation.js";
import { limits as fixed } from "../../core/limits.js";
import { type SolveNode, SolveRequest } from "../../core/solve-schema.js";
import type { Path, ServerReply, Solver, SolverUsage } from "../../core/solver.js";
import { validate } from "../../core/validate.js";
import { solve } from "../../search/solve.js";
import { limitedSearch } from "../limits/limited.js";
import type { Exchange } from "../route.js";
import { completionOf } from "./completion.js";
import { problemOf, readPlainChat, type SolverChat } from "./plain-chat.js";
import { cannotSearch, findUnsupported } from "./unsupported.js";

/** But for the marker of a list's item. */
const NUMBER = /(?!^\d+[.)] )(?<!\d)\d+/gm;

/** A reply that the solver has already given. */
export interface FirstSample {
  readonly reply: ServerReply;
  readonly text: string;
  readonly thought: boolean;
  readonly usage: SolverUsage;
}

export interface Plan {
  readonly chat: SolverChat;
  readonly request: SolveRequest;
  readonly conversation: Conversation;
  readonly first?: FirstSample;
}

/** The search that answers a chat. Throws where none can. */
export function planSearch(
  chat: SolverChat,
  options: Partial<SolveRequest>,
  { limits, defaultSearch = "off" }: Exchange,
  first?: FirstSample,
): Plan {
  const unsupported = findUnsupported(chat);
  if (unsupported) throw cannotSearch(unsupported);
  const { conversation, temperature, seed, maxTokens } = readPlainChat(chat);
  // The default limit must not cut off samples that are only as long as the first.
  const room =
    first &&
    Math.max(SolveRequest.shape.max_sample_tokens.parse(undefined), 2 * first.usage.completionTokens);
  const limit = maxTokens ?? room;
  const { strategy, k } = options.strategy || defaultSearch === "off" ? {} : defaultSearch;
  const defaults = {
    problem: problemOf(chat.messages).problem,
    strategy,
    k: k && Math.min(k, limits.k),
    temperature,
    seed,
    max_sample_tokens: limit && Math.min(limit, fixed.sampleTokens),
  };
  const request = validate(SolveRequest, { ...defaults, ...options }, { subject: "The search", limits });
  return { chat, request, conversation: { ...conversation, thinks: first?.thought }, first };
}

/** Waits for a place among the searches, and gives the winner as a chat completion. */
export function search(
  plan: Plan,
  solver: Solver,
  exchange: Exchange,
  onStart?: () => void,
): Promise<ServerReply> {
  const { inQueue, verifierFor, traffic, limits, searchSeconds, signal } = exchange;
  return inQueue("search", async () => {
    const models = { solver: solverFor(plan, solver), verifier: await verifierFor(plan.request.prm) };
    onStart?.();
    const texts = new Map<string | null, string>();
    let longest = "";
    const onNode = ({ id, parent, text }: SolveNode) => {
      const whole = (texts.get(parent) ?? "") + text;
      texts.set(id, whole);
      if (whole.length > longest.length) longest = whole;
    };
    const { problem, context } = problemOf(plan.chat.messages);
    const isLastTurn = problem === plan.request.problem;
    const request = {
      ...limitedSearch(plan.request, limits, searchSeconds()),
      context: isLastTurn ? context : [...context, problem],
      isFollowUp: isLastTurn && holdsOtherNumbers(context, problem),
    };
    const stepwise = await solve(request, models, signal, onNode);
    traffic?.record(request.problem, stepwise.steps);

    const { solution, usage } = stepwise;
    // Where a limit left no solution finished, an app expects the text that was cut off.
    const text = solution ?? plan.first?.text ?? longest;
    const written = {
      text,
      cut: solution === null && !plan.first,
      usage: { promptTokens: usage.solver_prompt_tokens, completionTokens: usage.solver_completion_tokens },
      stepwise,
    };
    return completionOf(
      plan.chat,
      () => models.solver.name,
      async () => written,
    );
  });
}

function holdsOtherNumbers(context: readonly string[], problem: string): boolean {
  const given = new Set(problem.match(NUMBER));
  return context.some((turn) => turn.match(NUMBER)?.some((number) => !given.has(number)));
}

/** The solver as a strategy sees it: it answers the conversation, and its first whole sample is the one in hand. */
function solverFor({ conversation, first }: Plan, solver: Solver): Solver {
  let unused = first;
  return {
    get name() {
      return solver.relay ? conversation.model : solver.name;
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
