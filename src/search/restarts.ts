import type { Node } from "./node.js";
import type { Tree } from "./tree.js";

/** Steps that lead astray this often are likely wrong themselves, though no check or score shows it. */
const TRIES = 2;

/** Chooses where `auto` starts its next samples: after the sound steps of one that went wrong, or else afresh. */
export class Restarts {
  readonly #tree: Tree;
  /** Samples with a refuted or doubted step, which have not been gone back to. */
  readonly #flawed: Node[] = [];
  readonly #tries = new Map<Node, number>();
  #solverContinues = true;

  constructor(tree: Tree) {
    this.#tree = tree;
  }

  /** A doubt is weaker than a refutation, and is acted on only `withDoubts`. */
  async next(count: number, withDoubts: boolean): Promise<Node[]> {
    const starts: Node[] = [];
    for (const node of this.#solverContinues ? [...this.#flawed] : []) {
      const { first_error = null, first_refuted = null } = node.verification ?? {};
      if (starts.length === count || (first_refuted === null && !withDoubts)) continue;
      this.#flawed.splice(this.#flawed.indexOf(node), 1);
      const start = await this.#tree.before(node, first_error ?? 0);
      const tries = (this.#tries.get(start) ?? 0) + 1;
      this.#tries.set(start, tries);
      if (start.parent && tries <= TRIES) starts.push(start);
    }
    return [...starts, ...Array<Node>(count - starts.length).fill(this.#tree.root)];
  }

  learn(start: Node, end: Node | undefined): void {
    if (start.parent && !end) this.#solverContinues = false;
    if (end?.verification?.first_error) this.#flawed.push(end);
  }
}
