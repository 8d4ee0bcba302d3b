import type { SolveNode, SolveRequest } from "../core/solve-schema.js";
import { type Path, rootPath } from "../core/solver.js";
import { type Node, toEvent } from "./node.js";
import type { PathScorer } from "./path-scorer.js";
import { lacksSteps, readAnswer, textToBoxedAnswer } from "./reading.js";
import type { Draw, Sampler } from "./sampler.js";
import { seedAt } from "./seed.js";

interface TreeParts {
  readonly request: SolveRequest;
  readonly sampler: Sampler;
  readonly scorer: PathScorer;
  /** False for a plain vote, which needs no scores. */
  readonly scoreAll: boolean;
  readonly signal: AbortSignal;
  readonly onNode?: (node: SolveNode) => void;
}

const NO_ANSWER = { answer: null, answer_marked: false };

/** All that one search has sampled. Strategies only decide where it grows; its finished nodes are the candidates. */
export class Tree {
  readonly root: Node;
  readonly #parts: TreeParts;
  readonly #unannounced = new Set<Node>();

  constructor(parts: TreeParts) {
    this.#parts = parts;
    const path = rootPath(parts.request.problem);
    this.root = { id: "", parent: null, depth: 0, path, children: [], verification: null, ...NO_ANSWER };
  }

  /**
   * Samples `n` continuations of an open node at once, and scores each as it arrives. Failed and empty ones are
   * left out. Expand any one node in a fixed order, and a seed gives the same tree whatever the timing.
   */
  async expand(parent: Node, n: number, wanted: Draw["until"]): Promise<Node[]> {
    const { request, sampler, signal } = this.#parts;
    const first = parent.children.length;
    parent.children.push(...Array<null>(n).fill(null));

    const until = parent.depth + 1 < request.max_steps ? wanted : "end";
    const samples = sampler.draw(parent.path, { n, until, seed: this.#seed(parent.id, first) }, signal);
    const children = await Promise.all(
      samples.map(async (sample, index) => {
        const path = await this.#throughReasoning(await sample, childId(parent, first + index));
        if (path === null || isEmptyStep(parent.path, path)) return null;
        return this.#attach(parent, first + index, this.#withEnding(path));
      }),
    );
    return children.filter((child) => child !== null);
  }

  /** Adds a finished solution that came from elsewhere. */
  adopt(text: string): Promise<Node> {
    const place = this.root.children.push(null) - 1;
    return this.#attach(this.root, place, { ...this.root.path, text, state: "finished" });
  }

  /** Announces the nodes whose scores did not come in time. */
  flush(): void {
    for (const node of this.#unannounced) this.#announce(node);
  }

  async #attach(parent: Node, place: number, path: Path): Promise<Node> {
    const { scorer, scoreAll, signal } = this.#parts;
    signal.throwIfAborted();
    const boxed = path.state === "cut" ? textToBoxedAnswer(path) : null;
    const solution = path.state === "finished" ? path.text : boxed;
    const node: Node = {
      id: childId(parent, place),
      parent,
      depth: parent.depth + 1,
      path: boxed === null ? path : { ...path, text: boxed },
      children: [],
      verification: null,
      ...(solution === null ? NO_ANSWER : readAnswer(solution)),
    };
    // It joins the tree before it is scored, so that a deadline cannot lose a finished solution.
    parent.children[place] = node;
    this.#unannounced.add(node);
    if (scoreAll && (path.state === "open" || solution !== null)) {
      const verification = await scorer.score(node.path.text, path.state === "open", signal);
      signal.throwIfAborted();
      node.verification = verification;
    }
    this.#announce(node);
    return node;
  }

  /** A reasoning block is not scored, so there is nothing to branch on until the first step after it. */
  async #throughReasoning(start: Path | null, id: string): Promise<Path | null> {
    const { request, sampler, signal } = this.#parts;
    let path = start;
    for (let turn = 0; path?.state === "open" && lacksSteps(path); turn++) {
      if (Math.max(turn, path.tokens) >= request.max_sample_tokens) return { ...path, state: "cut" };
      const [sample] = sampler.draw(path, { n: 1, until: "step", seed: this.#seed(`${id}+`, turn) }, signal);
      const longer = (await sample) ?? null;
      path = longer && !isEmptyStep(path, longer) ? longer : null;
    }
    return path;
  }

  /** Ends an open path that has boxed its answer, as some solvers never stop, or that has no tokens left. */
  #withEnding(path: Path): Path {
    if (path.state !== "open") return path;
    if (textToBoxedAnswer(path) !== null) return { ...path, state: "finished" };
    return path.tokens < this.#parts.request.max_sample_tokens ? path : { ...path, state: "cut" };
  }

  #seed(place: string, offset: number): number | undefined {
    const { seed } = this.#parts.request;
    return seed === undefined ? undefined : seedAt(seed, place) + offset;
  }

  #announce(node: Node): void {
    this.#unannounced.delete(node);
    this.#parts.onNode?.(toEvent(node));
  }
}

function childId(parent: Node, place: number): string {
  return parent.parent ? `${parent.id}.${place}` : `${place}`;
}

/** Ending with nothing to add is not empty: it finishes what was written before. */
function isEmptyStep(before: Path, after: Path): boolean {
  if (after.state === "cut") return false;
  return after.text.slice(after.state === "open" ? before.text.length : 0).trim() === "";
}
