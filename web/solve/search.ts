import type { SolveNode, SolveRequest, SolveResult } from "../../src/core/solve-schema.js";
import { clientWith } from "../shared/api.js";
import { announce, type Child, fill, h, set } from "../shared/dom.js";
import { failure } from "../shared/failure.js";
import { plural, reveal } from "../shared/parts.js";
import { stepList } from "../shared/steps.js";
import { endingOf, outcome, unscored, winningSolution } from "./outcome.js";
import { Tree } from "./tree.js";
import { TreeView } from "./tree-view.js";

export type Search = Pick<SolveRequest, "problem" | "strategy" | "k" | "repair" | "stream">;

const HELP =
  "Each node has the score of its path so far, and ✕ where a step is refuted. Pick one, or use the arrow keys, to read its path.";

/** Runs one search, and shows it in `output` as it grows. */
export async function showSearch(output: HTMLElement, body: Search, signal: AbortSignal): Promise<void> {
  const [state, size] = [
    h("span", { class: "working" }, "Searching"),
    h("span", {}, "Waiting for the solver"),
  ];
  const [summary, reading] = [h("div", { class: "stack" }), h("div", { class: "stack", id: "path" })];
  const tree = new Tree();
  const view = new TreeView(tree, (node) => fill(reading, read(tree.pathTo(node.id), result)));
  const card = h(
    "div",
    { class: "card" },
    h("p", { class: "card-head" }, state, size),
    h("div", { class: "scroller" }, view.element),
    h("p", { class: "note padded", id: "tree-help" }, HELP),
  );
  const end = (ending: string, spoken = ending): void => {
    fill(set(state, { class: undefined }), ending);
    if (tree.nodes.size === 0) fill(size, "No nodes");
    announce(spoken);
  };
  reveal(fill(output, card, summary, reading));
  announce("Searching.");

  const started = performance.now();
  let result: SolveResult | undefined;
  let tokens = 0;
  const conclude = (last: SolveResult): void => {
    result = last;
    view.crown(winnerOf(last));
    fill(summary, outcome(last, (performance.now() - started) / 1000));
    fill(reading, read(tree.pathTo(view.selected), last));
    end(endingOf(last), `${endingOf(last)}. The answer is ${last.answer ?? "missing"}.`);
  };
  try {
    for await (const { event, data } of clientWith("api").solveStream(body, { signal })) {
      if (event === "result") {
        conclude(data);
        continue;
      }
      tree.add(data);
      view.grow();
      tokens += data.tokens;
      fill(size, `${plural(tree.nodes.size, "node")}, ${plural(tokens, "token")}`);
    }
  } catch (error) {
    end(signal.aborted ? "Stopped" : "Failed");
    if (signal.aborted) return;
    fill(summary, failure(error));
    if (tree.nodes.size === 0) card.remove();
  }
}

function winnerOf({ candidates, selected }: SolveResult): string | null {
  return candidates[selected ?? -1]?.node ?? null;
}

function read(path: readonly SolveNode[], result: SolveResult | undefined): Child {
  const last = path.at(-1);
  if (result && (!last || last.id === winnerOf(result))) return winningSolution(result);
  const steps = path.flatMap((node) => node.steps);
  const work =
    last?.score === null || steps.length === 0
      ? unscored(path.map(({ text }) => text).join(""))
      : stepList(steps, result?.threshold ?? null, result?.abstained);
  return [h("h2", { class: "label" }, "The path to this node"), work];
}
