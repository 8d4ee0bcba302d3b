import { hasCode } from "../../core/errors.js";
import type { Limits } from "../../core/limits.js";
import type { Solver } from "../../core/solver.js";
import { limitedSearch } from "../limits/limited.js";
import type { Exchange } from "../route.js";
import type { askOnce } from "./ask-once.js";
import { completionOf } from "./completion.js";
import { hold, readFirstSample } from "./first-sample.js";
import type { Outlet } from "./outlet.js";
import type { SolverChat } from "./plain-chat.js";
import { type Plan, planSearch, search } from "./search.js";
import type { Wish } from "./wish.js";

export interface Question {
  readonly chat: SolverChat;
  readonly solver: Solver;
  readonly wish: Wish;
  readonly outlet: Outlet;
  readonly ask: typeof askOnce;
  /** Takes the chat completion, the solver's or ours, to the client. */
  deliver(reply: Response): Promise<void>;
}

/** Searches where that is asked for, or where a first sample shows that it can help. All else passes through. */
export async function answer(question: Question, exchange: Exchange): Promise<void> {
  const { chat, solver, wish, outlet, ask, deliver } = question;
  const { limits } = exchange;
  if (typeof wish.search === "object")
    return answerBySearch(planSearch(chat, wish.search, limits), question, exchange);

  const plan = wish.search === "off" ? undefined : planIfPossible(chat, limits);
  if (!plan) {
    outlet.setMode("passthrough");
    return ask(solver, chat, deliver, exchange.signal);
  }

  const held = await ask(solver, chat, hold, exchange.signal);
  const first = await readFirstSample(held, plan.conversation);
  if (first) return answerBySearch(planSearch(chat, {}, limits, first), question, exchange);
  outlet.setMode("passthrough");
  return deliver(held);
}

function planIfPossible(chat: SolverChat, limits: Limits): Plan | undefined {
  try {
    return planSearch(chat, {}, limits);
  } catch (error) {
    if (hasCode(error, "invalid_request") || hasCode(error, "limit_exceeded")) return undefined;
    throw error;
  }
}

async function answerBySearch(
  plan: Plan,
  { chat, solver, outlet, deliver }: Question,
  { verifierFor, traffic, limits, searchSeconds, signal }: Exchange,
): Promise<void> {
  const verifier = await verifierFor(plan.request.prm);
  outlet.setMode("search");
  outlet.open();
  const request = limitedSearch(plan.request, limits, searchSeconds());
  const written = await search({ ...plan, request }, { solver, verifier }, signal);
  traffic?.record(plan.request.problem, written.stepwise?.steps ?? []);
  await deliver(
    await completionOf(
      chat,
      () => written.stepwise?.solver ?? chat.model,
      async () => written,
    ),
  );
}
