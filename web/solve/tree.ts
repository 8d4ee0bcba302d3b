import type { SolveNode } from "../../src/core/solve-schema.js";

/** The nodes of one search so far. */
export class Tree {
  readonly nodes = new Map<string, SolveNode>();
  readonly #children = new Map<string | null, SolveNode[]>();

  add(node: SolveNode): void {
    this.nodes.set(node.id, node);
    this.#children.set(node.parent, [...this.childrenOf(node.parent), node]);
  }

  childrenOf(id: string | null): readonly SolveNode[] {
    return this.#children.get(id) ?? [];
  }

  /** From the top down to `id`. */
  pathTo(id: string | null): SolveNode[] {
    const node = id === null ? undefined : this.nodes.get(id);
    return node ? [...this.pathTo(node.parent), node] : [];
  }

  /** A row for each depth. Each keeps the order of its parents, so no edges cross. */
  rows(): (readonly SolveNode[])[] {
    const rows = [];
    for (let row = this.childrenOf(null); row.length > 0; row = row.flatMap(({ id }) => this.childrenOf(id)))
      rows.push(row);
    return rows;
  }

  /** The node that an arrow key leads to. */
  neighbour(node: SolveNode, key: string): SolveNode | undefined {
    const rows = this.rows();
    const all = rows.flat();
    const moves: Record<string, SolveNode | undefined> = {
      ArrowLeft: all[all.indexOf(node) - 1],
      ArrowRight: all[all.indexOf(node) + 1],
      ArrowUp: this.pathTo(node.parent).at(-1),
      ArrowDown: this.childrenOf(node.id)[0] ?? rows[node.depth + 1]?.[0],
      Home: all[0],
      End: all.at(-1),
    };
    return key in moves ? (moves[key] ?? node) : undefined;
  }
}
