import { firstRefuted } from "../checks/corrections.js";
import type { SolveNode, SolveRequest } from "../core/solve-schema.js";
import { type Path, rootPath } from "../core/solver.js";
import { turnToRead } from "../core/turns.js";
import { splitSteps } from "../math/steps/split.js";
import { lowestCertainty } from "../solver/certainty.js";
import { certaintyWindow } from "./deepconf.js";
import { asWritten, isAbandoned, type Node, type Revision, toEvent } from "./node.js";
import type { PathScorer } from "./path-scorer.js";
import { type Answer, answerReader, lacksSteps, textToBoxedAnswer } from "./reading.js";
import type { Reviser } from "./repair/reviser.js";
import type { Draw, Sampler } from "./sampler.js";
import { seedAt } from "./seed.js";
import type { Value, ValueReader } from "./values/reader.js";

/** What each path gets as it arrives. A score comes with the checks. */
export type OnArrival = "score" | "check" | "nothing";

interface TreeParts {
  readonly request: SolveRequest;
  readonly sampler: Sampler;
  readonly scorer: PathScorer;
  /** None where samples are taken as they come. */
  readonly reviser?: Reviser;
  /** Where JSON or tool calls are asked for. */
  readonly values?: ValueReader;
  readonly onArrival: OnArrival;
  readonly signal: AbortSignal;
  readonly onNode?: (node: SolveNode) => void;
}

/** What may end a sample while the search goes on. */
interface Watch {
  readonly signal?: AbortSignal;
  /** The certainty under which it is cut. */
  readonly least?: () => number | undefined;
}

const NO_ANSWER = { answer: null, answer_marked: false };

/** All that one search has sampled. Strategies only decide where it grows; its finished nodes are the candidates. */
export class Tree {
  readonly root: Node;
  readonly sampler: Sampler;
  readonly #parts: TreeParts;
  readonly #readAnswer: (solution: string) => Answer;
  readonly #window: number | undefined;
  readonly #unannounced = new Set<Node>();

  constructor(parts: TreeParts) {
    this.#parts = parts;
    this.#readAnswer = answerReader(parts.request);
    this.sampler = parts.sampler;
    // Many servers give no log probabilities beside tools or a schema.
    this.#window = parts.values ? undefined : certaintyWindow(parts.request);
    const path = rootPath(parts.request.problem);
    const place = { id: "", parent: null, depth: 0, children: [], isRead: false };
    this.root = { ...place, ...asWritten(path), verification: null, firstRefuted: null, ...NO_ANSWER };
  }

  /**
   * Samples `n` continuations of an open node at once, and judges each as it arrives. Failed and empty
   * ones are left out. Expand any one node in a fixed order, and a seed gives the same tree whatever the timing.
   */
  async expand(parent: Node, n: number, wanted: Draw["until"], watch: Watch = {}): Promise<Node[]> {
    const { request } = this.#parts;
    const first = parent.children.length;
    parent.children.push(...Array<null>(n).fill(null));

    const until = parent.depth + 1 < request.max_steps ? wanted : "end";
    const samples = this.#draw(parent.path, { n, until, seed: this.#seed(parent.id, first) }, watch);
    const children = await Promise.all(
      samples.map(async (sample, index) => {
        const id = childId(parent, first + index);
        const path = await this.#throughReasoning(await sample, id, watch);
        if (path === null || addsNothing(parent, path)) return null;
        const revision = await this.#revise(parent, path, until, id, watch);
        return this.#attach(parent, first + index, revision.refuted ? revision : this.#withEnding(revision));
      }),
    );
    return children.filter((child) => child !== null);
  }

  /** Adds a finished solution that came from elsewhere. */
  async adopt(text: string): Promise<Node> {
    const place = this.root.children.push(null) - 1;
    await turnToRead([text]);
    return this.#attach(this.root, place, asWritten({ ...this.root.path, text, state: "finished" }));
  }

  /** Adds a finished but refuted sample at once, with no score, as time may be up. */
  standIn({ path, step }: { path: Path; step: number }): void {
    const node = this.#place(this.root, this.root.children.push(null) - 1, asWritten(path));
    node.firstRefuted = step;
    this.#announce(node);
  }

  /** A path that is too long for the PRM is still checked, or padding would hide a refutation. */
  async score(node: Node): Promise<void> {
    node.isRead = true;
    if (!hasSteps(node)) return;
    const { scorer, signal } = this.#parts;
    const verification = await scorer.score(node.path.text, node.path.state === "open", signal);
    if (!verification) return this.#check(node);
    signal.throwIfAborted();
    node.verification = verification;
    node.firstRefuted = firstRefuted(verification.steps.map((step) => step.checks));
  }

  /** Announces the nodes whose scores did not come in time. */
  flush(): void {
    for (const node of this.#unannounced) this.#announce(node);
  }

  async #check(node: Node): Promise<void> {
    if (!hasSteps(node)) return;
    const { scorer, signal } = this.#parts;
    const steps = splitSteps(node.path.text).map((step) => step.text);
    const checks = await scorer.check(steps, signal);
    signal.throwIfAborted();
    node.firstRefuted = firstRefuted(checks);
  }

  #draw(path: Path, draw: Draw, { signal: stop, least }: Watch): Promise<Path | null>[] {
    const { sampler, reviser, signal } = this.#parts;
    const stopAt = draw.until === "end" ? reviser?.stopAt(path) : undefined;
    const certainty = this.#window && !path.text ? { window: this.#window, least } : undefined;
    return sampler.draw(
      path,
      { ...draw, stopAt, certainty },
      stop ? AbortSignal.any([signal, stop]) : signal,
    );
  }

  async #revise(
    parent: Node,
    sample: Path,
    until: Draw["until"],
    id: string,
    watch: Watch,
  ): Promise<Revision> {
    const { reviser } = this.#parts;
    const resume = async (path: Path, turn: number): Promise<Path | null> =>
      path.tokens < this.sampler.sampleTokens
        ? ((await this.#draw(path, { n: 1, until, seed: this.#seed(`${id}!`, turn) }, watch)[0]) ?? null)
        : null;
    const revision = (await reviser?.revise(parent.path, sample, until, resume)) ?? asWritten(sample);
    return { ...revision, repairs: [...parent.repairs, ...revision.repairs] };
  }

  async #attach(parent: Node, place: number, revision: Revision): Promise<Node> {
    const { onArrival, values, signal } = this.#parts;
    const value =
      values && revision.path.state === "finished" ? await values.read(revision.path, signal) : undefined;
    signal.throwIfAborted();
    // It joins the tree before it is scored, so that a deadline cannot lose a finished solution.
    const node = this.#place(parent, place, revision, value);
    this.#unannounced.add(node);
    const counts = node.path.state !== "cut" || node.answer !== null;
    if (counts && onArrival === "score") await this.score(node);
    if (counts && onArrival === "check") await this.#check(node);
    this.#announce(node);
    return node;
  }

  #place(parent: Node, place: number, { path, ...revision }: Revision, value?: Value): Node {
    const boxed = ranOutOfTokens(path) && !this.#parts.values ? textToBoxedAnswer(path) : null;
    const solution = path.state === "finished" && (!value || value.kind === "prose") ? path.text : boxed;
    const stated = solution === null ? NO_ANSWER : this.#readAnswer(solution);
    const node: Node = {
      id: childId(parent, place),
      parent,
      depth: parent.depth + 1,
      path: boxed === null ? path : { ...path, text: boxed },
      ...revision,
      children: [],
      isRead: false,
      certainty: this.#window && lowestCertainty(path.certainties, this.#window),
      verification: null,
      firstRefuted: null,
      ...(value && stated.answer === null
        ? { answer: value.answer, answer_marked: value.kind !== "prose" }
        : stated),
      value,
    };
    parent.children[place] = node;
    return node;
  }

  /** A reasoning block is not scored, so there is nothing to branch on until the first step after it. */
  async #throughReasoning(start: Path | null, id: string, watch: Watch): Promise<Path | null> {
    let path = start;
    for (let turn = 0; path?.state === "open" && lacksSteps(path); turn++) {
      if (Math.max(turn, path.tokens) >= this.sampler.sampleTokens) return { ...path, state: "cut" };
      const [sample] = this.#draw(path, { n: 1, until: "step", seed: this.#seed(`${id}+`, turn) }, watch);
      const longer = (await sample) ?? null;
      path = longer && !isEmptyStep(path, longer) ? longer : null;
    }
    return path;
  }

  /** Ends an open path that has boxed its answer, as some solvers never stop, or that has no tokens left. */
  #withEnding(revision: Revision): Revision {
    const { path } = revision;
    if (path.state !== "open") return revision;
    if (!this.#parts.request.answer_pattern && textToBoxedAnswer(path) !== null)
      return { ...revision, path: { ...path, state: "finished" } };
    return path.tokens < this.sampler.sampleTokens
      ? revision
      : { ...revision, path: { ...path, state: "cut" } };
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

/** As against JSON or a tool call. */
function hasSteps({ value }: Node): boolean {
  return !value || value.kind === "prose";
}

function childId(parent: Node, place: number): string {
  return parent.parent ? `${parent.id}.${place}` : `${place}`;
}

/** As against one that a server ended for a reason of its own, or that never got past its thinking. */
function ranOutOfTokens({ state, extras }: Path): boolean {
  return state === "cut" && !extras?.finishReason && !extras?.inThought;
}

/** A path that we cut short or changed is not finished merely because the solver has nothing to add to it. */
function addsNothing(parent: Node, after: Path): boolean {
  return isEmptyStep(parent.path, after) || (parent.edited && isAbandoned(parent.path, after));
}

/** Ending with nothing to add is not empty: it finishes what was written before. */
function isEmptyStep(before: Path, after: Path): boolean {
  if (after.state === "cut" || (after.state === "finished" && after.extras?.message)) return false;
  return after.text.slice(after.state === "open" ? before.text.length : 0).trim() === "";
}
