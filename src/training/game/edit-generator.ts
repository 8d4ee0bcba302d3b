import { bucketOf } from "../../core/bucket.js";
import { countsOf } from "../../core/numbers.js";
import { Random } from "../../core/random.js";
import type { Edit } from "../../data/injector/edits.js";
import type { ReferenceSolution } from "../../data/injector/rewrite.js";
import type { Diagnostics, PpoSettings } from "../../python/ppo.js";
import type { Attempt, Generator } from "./generator.js";
import { EditPolicy, type Edits } from "./learning/edit-policy.js";
import { OptimisticAdam } from "./learning/optimistic-adam.js";
import { advantagesOf, type Draw, draw } from "./learning/ppo.js";

const BUCKETS = 2 ** 12;
const LEARNING: PpoSettings = {
  learning_rate: 0.003,
  optimism: 1,
  kl_weight: 0.02,
  entropy_weight: 0.02,
  epochs: 4,
};

/** How much of a round's count of each kind is left after the next. */
const MEMORY = 0.9;

export interface EditGeneratorOptions {
  /** The edits to choose among. */
  readonly edits: (reference: ReferenceSolution) => readonly Edit[];
  readonly learning?: Partial<PpoSettings>;
  /** Whether a kind pays less for being made more often than its share. */
  readonly varied?: boolean;
}

/** A learned choice among the structured edits of a solution. */
export class EditGenerator implements Generator {
  readonly batch = { solutions: 32, attempts: 4 };
  readonly #edits: EditGeneratorOptions["edits"];
  readonly #varied: boolean;
  readonly #learning: PpoSettings;
  readonly #random: Random;
  readonly #policy: EditPolicy;
  readonly #optimizer: OptimisticAdam;
  /** How often each kind was made lately, and how often the reference policy would have made it. */
  readonly #kinds = new Map<string, { made: number; due: number }>();
  #proposed: (Edits & { readonly draws_G: readonly Draw[]; readonly kind_G: readonly string[] })[] = [];

  constructor(seed: number, { edits, learning, varied = true }: EditGeneratorOptions) {
    this.#edits = edits;
    this.#varied = varied;
    this.#learning = { ...LEARNING, ...learning };
    this.#random = new Random(seed);
    this.#policy = new EditPolicy(BUCKETS, this.#random);
    this.#optimizer = new OptimisticAdam(this.#policy.parameters, this.#learning);
  }

  canPlay(reference: ReferenceSolution): boolean {
    return this.#edits(reference).length > 0;
  }

  async propose(references: readonly ReferenceSolution[]): Promise<Attempt[][]> {
    this.#proposed = [];
    for (const [kind, { made, due }] of this.#kinds)
      this.#kinds.set(kind, { made: MEMORY * made, due: MEMORY * due });
    return references.map((reference) => {
      const edits = this.#edits(reference);
      const actions = actionsOf(edits);
      const logit_A = this.#policy.logits(actions);
      const draws_G = Array.from({ length: this.batch.attempts }, () => draw(logit_A, this.#random));
      const kind_G = draws_G.map(({ action }) => (edits[action] as Edit).kind);
      this.#count(kind_G, new Set(edits.map(({ kind }) => kind)));
      this.#proposed.push({ ...actions, draws_G, kind_G });
      return draws_G.map(({ action }) => {
        const { at, kind, apply } = edits[action] as Edit;
        // An edit that cannot be written has changed nothing, and is paid accordingly.
        return { reference, at, kind, steps: apply() ?? reference.steps };
      });
    });
  }

  async learn(rewards: readonly (readonly number[])[]): Promise<Diagnostics> {
    const choices = this.#proposed.map((each, at) => ({
      ...each,
      advantage_G: advantagesOf(each.kind_G.map((kind, g) => this.#paid(rewards[at]?.[g] ?? 0, kind))),
    }));
    let report = { kl: 0, entropy: 0, clip_fraction: 0 };
    for (let epoch = 0; epoch < this.#learning.epochs; epoch++) {
      const { loss: _, ...diagnostics } = this.#policy.loss(choices, this.#learning);
      this.#optimizer.step();
      report = diagnostics;
    }
    return report;
  }

  #count(drawn: readonly string[], offered: ReadonlySet<string>): void {
    for (const kind of offered) {
      const { made = 0, due = 0 } = this.#kinds.get(kind) ?? {};
      const now = drawn.filter((each) => each === kind).length;
      this.#kinds.set(kind, { made: made + now, due: due + drawn.length / offered.size });
    }
  }

  /** So that it cannot win by one trick, from which the PRM would learn only that one. */
  #paid(reward: number, kind: string): number {
    const { made = 0, due = 0 } = this.#kinds.get(kind) ?? {};
    return this.#varied && reward > 0 ? reward * Math.min(1, due / made) : reward;
  }
}

/** The reference policy draws a kind and then one of its edits, as wrong quantities far outnumber the rest. */
function actionsOf(edits: readonly Edit[]): Edits {
  const counts = countsOf(edits.map(({ kind }) => kind));
  return {
    traits_A: edits.map((edit) => edit.traits().map((trait) => bucketOf(trait, BUCKETS))),
    logReference_A: edits.map(({ kind }) => -Math.log(counts.size * (counts.get(kind) ?? 1))),
  };
}
