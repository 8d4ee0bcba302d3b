import type { Repair, SolveNode, SolveStep } from "../core/solve-schema.js";
import type { Path } from "../core/solver.js";
import type { Verification } from "../core/verify-schema.js";
import { splitSteps } from "../math/steps/split.js";
import { type Answer, readAnswer } from "./reading.js";
import type { Ballot } from "./select.js";
import type { Value } from "./values/reader.js";

/** What is made of one continuation. */
export interface Revision {
  readonly path: Path;
  /** `at` is where each one's last character stands, in code points, as later text can renumber steps. */
  readonly repairs: readonly (Omit<Repair, "step"> & { readonly at: number })[];
  /** It was cancelled, and `path` is open at its refuted step. */
  readonly refuted: boolean;
  /** We cut `path` short or repaired its last step, so it does not end as the solver left it. */
  readonly edited: boolean;
}

/** Its `path` and `repairs` are those of the whole way down from the root. */
export interface Node extends Answer, Revision {
  /** The way down from the root, such as `2.0.1`, which does not depend on when the node arrived. */
  readonly id: string;
  readonly parent: Node | null;
  /** 0 for the root, which holds no text. */
  readonly depth: number;
  /** One place for each continuation asked for. It is null until that arrives, and stays so if it is lost. */
  readonly children: (Node | null)[];
  /** Whether it has been given to the PRM. */
  isRead: boolean;
  verification: Verification | null;
  /** Known even where the PRM could not read the path. */
  firstRefuted: number | null;
  /** Of a finished path, where JSON or tool calls are asked for. */
  readonly value?: Value;
  /** The solver's, in the weakest part of a whole sample. */
  readonly certainty?: number;
}

/** What a path counts for where the PRM abstains and no check refutes it. */
const UNJUDGED = 0.5;

export function asWritten(path: Path): Revision {
  return { path, repairs: [], refuted: false, edited: false };
}

/** Whether the solver had nothing to add to an edited path that states no answer. Its last value would be a false vote. */
export function isAbandoned(edited: Path, after: Path): boolean {
  return after.text.trim() === edited.text.trim() && !readAnswer(after.text).answer_marked;
}

export function isOpen(node: Node): boolean {
  return node.path.state === "open" && !node.refuted;
}

export function ballotOf({
  answer,
  answer_marked,
  verification,
  firstRefuted,
  repairs,
  value,
  certainty,
}: Node): Ballot {
  const { score = null, trust = 0, off_topic = false } = verification ?? {};
  return {
    answer,
    answer_marked,
    score,
    trust,
    off_topic,
    first_refuted: firstRefuted,
    repairs,
    certainty,
    kind: value?.kind,
  };
}

export function repairsOf({ path, repairs }: Node): Repair[] {
  const steps = repairs.length > 0 ? splitSteps(path.text) : [];
  const placed = repairs.map(({ at, ...repair }) => ({
    step: steps.findLastIndex(({ start }) => start <= at),
    ...repair,
  }));
  // What came before the first step has turned out to be thinking.
  return placed.filter(({ step }) => step >= 0);
}

/** Its scored steps, with the repaired ones marked. */
export function scoredStepsOf(node: Node): SolveStep[] {
  const repaired = new Set(repairsOf(node).map(({ step }) => step));
  return (node.verification?.steps ?? []).map((step, at) =>
    repaired.has(at) ? { ...step, repaired: true } : step,
  );
}

/** What a search should make of a path: its score, or 0 if it has none or has ended with no answer. */
export function worth(node: Node): number {
  const { verification, firstRefuted, answer } = node;
  if (!verification || (answer === null && !isOpen(node))) return 0;
  return verification.abstained && firstRefuted === null ? UNJUDGED : verification.score;
}

/** Best first. The newest step breaks ties, since under `min` all siblings share their weakest step's score. */
export function ranked(nodes: readonly Node[]): Node[] {
  const newest = ({ verification }: Node) =>
    verification?.abstained ? 0 : (verification?.steps.at(-1)?.score ?? 0);
  return nodes.toSorted((a, b) => worth(b) - worth(a) || newest(b) - newest(a));
}

/** The first node of each text. */
export function distinct(nodes: readonly Node[]): Node[] {
  const texts = new Set<string>();
  return nodes.filter(({ path }) => !texts.has(path.text) && texts.add(path.text));
}

/** All nodes below one, in the order of their ids. */
export function descendants(node: Node): Node[] {
  const found: Node[] = [];
  const stack = [node];
  for (let next = stack.pop(); next; next = stack.pop()) {
    if (next !== node) found.push(next);
    stack.push(...next.children.filter((child) => child !== null).reverse());
  }
  return found;
}

export function toEvent(node: Node): SolveNode {
  const { id, parent, depth, path, answer, verification } = node;
  const before = parent?.path.text ?? "";
  const start = [...before].length;
  return {
    id,
    parent: parent?.parent ? parent.id : null,
    depth: depth - 1,
    text: path.text.slice(before.length),
    state: node.refuted ? "refuted" : path.state,
    score: verification?.score ?? null,
    steps: scoredStepsOf(node).filter((step) => step.end === undefined || step.end > start),
    answer,
    tokens: Math.max(0, path.tokens - (parent?.path.tokens ?? 0)),
  };
}
