import type { Node } from "./node.js";
import type { Tree } from "./tree.js";

const CANCELLED = new DOMException("The race is over.", "AbortError");

/** Whole samples that run side by side, and are taken one at a time. */
export class Race {
  /** In the order of their starts: undefined until it is taken, and null if it failed. */
  readonly samples: (Node | null | undefined)[] = [];
  readonly #tree: Tree;
  readonly #inOrder: boolean;
  readonly #running = new Map<number, Promise<readonly [place: number, node: Node | null]>>();
  readonly #work: Promise<unknown>[] = [];
  readonly #errors: unknown[] = [];
  readonly #stop = new AbortController();

  /** `inOrder` takes samples as they started, and not as they end, so that timing can change nothing. */
  constructor(tree: Tree, inOrder: boolean) {
    this.#tree = tree;
    this.#inOrder = inOrder;
  }

  /** Started, and not yet taken. */
  get running(): number {
    return this.#running.size;
  }

  start(leastCertainty: () => number | undefined): void {
    const place = this.samples.push(undefined) - 1;
    const fixed = leastCertainty();
    const watch = { signal: this.#stop.signal, least: this.#inOrder ? () => fixed : leastCertainty };
    const sample = this.alongside(this.#tree.expand(this.#tree.root, 1, "end", watch));
    this.#running.set(
      place,
      sample.then((nodes) => [place, nodes?.[0] ?? null]),
    );
  }

  /** Work whose failure ends the race, and that the race's end waits for. */
  alongside<T>(work: Promise<T>): Promise<T | undefined> {
    const watched = work.catch((error: unknown) => {
      if (error !== CANCELLED) this.#errors.push(error);
      this.#stop.abort(CANCELLED);
      return undefined;
    });
    this.#work.push(watched);
    return watched;
  }

  async next(): Promise<Node | null> {
    const running = [...this.#running.values()];
    const [place, node] = await Promise.race(this.#inOrder ? running.slice(0, 1) : running);
    this.#throwIfFailed();
    this.#running.delete(place);
    this.samples[place] = node;
    return node;
  }

  /** Cancels what is still being written. A sample that has ended keeps its vote. */
  async end(): Promise<void> {
    this.#stop.abort(CANCELLED);
    await Promise.all(this.#work);
    this.#throwIfFailed();
  }

  #throwIfFailed(): void {
    if (this.#errors.length > 0) throw this.#errors[0];
  }
}
