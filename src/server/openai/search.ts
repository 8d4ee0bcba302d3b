import type { Conversation } from "../../core/conversation.js";
import { StepwiseError } from "../../core/errors.js";
import { limits as fixed } from "../../core/limits.js";
import type { SearchOptions } from "../../core/openai-schema.js";
import { SolveRequest } from "../../core/solve-schema.js";
import type { Path, ServerReply, Solver, SolverUsage } from "../../core/solver.js";
import { validate } from "../../core/validate.js";
import { defaultsFor } from "../../search/defaults.js";
import { type Searched, searchFor } from "../../search/solve.js";
import type { ValueReader } from "../../search/values/reader.js";
import { limitedSearch } from "../limits/limited.js";
import type { Exchange } from "../route.js";
import { completionOf, type Written } from "./completion.js";
import { problemOf, readPlainChat, type SolverChat } from "./plain-chat.js";
import { cannotSearch, findServerOnly, findUnsearchable, needsServer } from "./unsupported.js";
import { valueReaderFor } from "./wanted.js";

/** But for the marker of a list's item. */
const NUMBER = /(?!^\d+[.)] )(?<!\d)\d+/gm;

/** A reply that the solver has already given. */
export interface FirstSample {
  readonly reply: ServerReply;
  readonly path: Path;
  readonly usage: SolverUsage;
}

export interface Plan {
  readonly chat: SolverChat;
  readonly request: SolveRequest;
  readonly conversation: Conversation;
  readonly values?: ValueReader;
  readonly first?: FirstSample;
}

/** The search that answers a chat. Throws where none can. */
export function planSearch(
  chat: SolverChat,
  { vote_on, ...options }: SearchOptions,
  { limits, defaultSearch = "off", searchDefaults }: Exchange,
): Plan {
  const unsupported = findUnsearchable(chat);
  if (unsupported) throw cannotSearch(unsupported);
  const { conversation, temperature, seed, maxTokens } = readPlainChat(chat);
  const { strategy, k } = options.strategy || defaultSearch === "off" ? {} : defaultSearch;
  const defaults = {
    problem: problemOf(chat.messages).problem,
    ...defaultsFor(options.strategy ?? strategy, searchDefaults),
    ...(strategy && { strategy }),
    ...(k && { k: Math.min(k, limits.k) }),
    temperature: temperature ?? searchDefaults?.temperature,
    seed,
    max_sample_tokens: maxTokens
      ? Math.min(maxTokens, fixed.sampleTokens)
      : searchDefaults?.max_sample_tokens,
  };
  const request = validate(SolveRequest, { ...defaults, ...options }, { subject: "The search", limits });
  const values = valueReaderFor(chat, vote_on);
  // A value has no steps.
  if (values && request.strategy !== "auto" && request.strategy !== "majority")
    request.strategy = "best_of_k";
  return { chat, request, conversation, values };
}

/** Waits for a place among the searches, and gives the winner as a chat completion. */
export function search(
  plan: Plan,
  solver: Solver,
  exchange: Exchange,
  onStart?: () => void,
): Promise<ServerReply> {
  const { inQueue, verifierFor, traffic, limits, searchSeconds, signal } = exchange;
  const { chat, values } = plan;
  const serverOnly = !solver.relay && findServerOnly(chat);
  if (serverOnly) throw needsServer(serverOnly);
  return inQueue("search", async () => {
    const models = { solver: solverFor(plan, solver), verifier: await verifierFor(plan.request.prm), values };
    await values?.check(signal);
    onStart?.();
    const { problem, context } = problemOf(chat.messages);
    const isLastTurn = problem === plan.request.problem;
    const request = {
      ...limitedSearch(plan.request, limits, searchSeconds()),
      context: isLastTurn ? context : [...context, problem],
      isFollowUp: isLastTurn && holdsOtherNumbers(context, problem),
    };
    const searched = await searchFor(request, models, signal);
    traffic?.record(request.problem, searched.result.steps);
    const written = writtenOf(searched, plan.first);
    return completionOf(
      chat,
      () => models.solver.name,
      async () => written,
    );
  });
}

/** The winner as the solver wrote it. Where there is none, an app expects the text that was cut off. */
function writtenOf({ result: stepwise, path: found, usage }: Searched, first?: FirstSample): Written {
  const isFinished = stepwise.solution !== null || first !== undefined;
  const path = stepwise.solution === null ? (first?.path ?? found) : found;
  if (!path && stepwise.stop_reason === "deadline")
    throw new StepwiseError("timed_out", stepwise.explanation as string);
  const { message, completion, finishReason } = path?.extras ?? {};
  const usual = message?.tool_calls ? "tool_calls" : "stop";
  return {
    ...{ text: path?.text ?? "", message, completion, usage, stepwise },
    finishReason: isFinished ? usual : (finishReason ?? "length"),
  };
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
      const { path: reused, usage } = unused;
      unused = undefined;
      options.onUsage(usage);
      const others = options.n > 1 ? this.extend(path, { ...options, n: options.n - 1 }, signal) : [];
      return [Promise.resolve(reused), ...others];
    },
  };
}
