import type { SolveNode, SolveRequest, SolveResult } from "../../src/core/solve-schema.js";
import { clientWith } from "../shared/api.js";
import { announce, button, fill, h, refill } from "../shared/dom.js";
import { refreshInfo } from "../shared/info.js";
import { count } from "../shared/parts.js";

export type SearchRequest = Pick<SolveRequest, "problem" | "strategy" | "k" | "repair" | "prm" | "stream">;

/** All that is known of one search. It is plain data, so that it can be kept over a reload. */
export interface Search {
  readonly request: SearchRequest;
  readonly nodes: SolveNode[];
  seconds: number;
  /** None while it runs, or if it was stopped or failed. */
  result?: SolveResult;
  /** A plain vote on the same problem, if the reader asked for one. */
  vote?: Search;
}

const TICK_MS = 1_000;

export const newSearch = (request: SearchRequest): Search => ({ request, nodes: [], seconds: 0 });

/** A sample that is still being written has no node yet, so more may have been spent. */
export const tokensOf = ({ nodes }: Search): number => nodes.reduce((sum, { tokens }) => sum + tokens, 0);

/** Fills `search` in, with its progress and a Stop button in `place`. Being stopped is no failure. */
export async function run(
  search: Search,
  place: HTMLElement,
  replaced: AbortSignal,
  onNode?: (node: SolveNode) => void,
): Promise<void> {
  const stop = new AbortController();
  const signal = AbortSignal.any([replaced, stop.signal]);
  const [spent, solver] = [h("span", { class: "note" }), h("p", { class: "note" })];
  const state = h("div", {}, h("p", { class: "working" }, h("strong", {}, "Searching"), " ", spent), solver);
  refill(
    place,
    h(
      "div",
      { class: "card padded progress" },
      state,
      button("Stop", () => stop.abort()),
    ),
  );
  announce("Searching.");

  const started = performance.now();
  const update = (): void => {
    search.seconds = (performance.now() - started) / 1000;
    fill(spent, `${Math.floor(search.seconds)} s, ${count(tokensOf(search))} tokens so far`);
  };
  // The solver may have a model to download. Once it has written something, there is no more to learn.
  let isKnown = false;
  const timer = setInterval(async () => {
    update();
    if (isKnown) return;
    isKnown = search.nodes.length > 0;
    const { model, loading, warning = "" } = (await refreshInfo())?.solver ?? {};
    if (model) fill(solver, loading ?? `The solver is ${model}. ${warning}`);
  }, TICK_MS);

  try {
    update();
    for await (const { event, data } of clientWith("api").solveStream(search.request, { signal })) {
      if (event === "result") search.result = data;
      else {
        search.nodes.push(data);
        onNode?.(data);
      }
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    clearInterval(timer);
    update();
  }
}
