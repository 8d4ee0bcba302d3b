import { distinct, isOpen, type Node, worth } from "./node.js";

/** One choice at a node: to go down to a child, or to sample afresh from the node itself. */
interface Arm {
  visits: number;
  /** The sum of the returns of the visits that have ended. */
  returns: number;
  ended: number;
}

/** Upper confidence bounds over the tree. A node's own score counts as one return, so no arm starts blind. */
export class Uct {
  readonly #root: Node;
  readonly #exploration: number;
  readonly #into = new Map<Node, Arm>();
  readonly #afresh = new Map<Node, Arm>();

  constructor(root: Node, exploration: number) {
    this.#root = root;
    this.#exploration = exploration;
  }

  /** Counts the visit at once, which steers the rest of the wave elsewhere. */
  choose(): { start: Node; arms: Arm[] } {
    const arms: Arm[] = [];
    for (let node = this.#root; ; ) {
      const best = this.#bestOption(node);
      best.arm.visits++;
      arms.push(best.arm);
      if (best.node === node) return { start: node, arms };
      node = best.node;
    }
  }

  /** Averages a return into the arms that were chosen, and into the nodes that their rollout went through. */
  learn(chosen: readonly Arm[], trail: readonly Node[], value: number): void {
    const passed = trail.map((node) => armOf(this.#into, node));
    for (const arm of passed) arm.visits++;
    for (const arm of [...chosen, ...passed]) {
      arm.returns += value;
      arm.ended++;
    }
  }

  #bestOption(parent: Node): { node: Node; arm: Arm } {
    const children = distinct(parent.children.filter((child) => child !== null)).filter(isWorthRevisiting);
    const options = [
      { node: parent, arm: armOf(this.#afresh, parent) },
      ...children.map((node) => ({ node, arm: armOf(this.#into, node) })),
    ];
    const visits = options.reduce((sum, { arm }) => sum + arm.visits, 0);
    const bound = ({ node, arm }: { node: Node; arm: Arm }) => {
      const prior = node === this.#root ? 1 : worth(node);
      const mean = (prior + arm.returns) / (1 + arm.ended);
      return mean + this.#exploration * Math.sqrt(Math.log(1 + visits) / (1 + arm.visits));
    };
    return options.reduce((best, option) => (bound(option) > bound(best) ? option : best));
  }
}

/** Sampling the last step again and again would stuff the vote with what is really one solution. */
function isWorthRevisiting(node: Node): boolean {
  return (
    isOpen(node) && (node.children.length === 0 || node.children.some((child) => child && isOpen(child)))
  );
}

function armOf(arms: Map<Node, Arm>, node: Node): Arm {
  const arm = arms.get(node) ?? { visits: 0, returns: 0, ended: 0 };
  arms.set(node, arm);
  return arm;
}
