import { bucketOf } from "../../core/bucket.js";
import { countsOf } from "../../core/numbers.js";
import { type Edit, editsOf } from "../../data/injector/edits.js";
import type { ReferenceSolution } from "../../data/injector/rewrite.js";
import type { ActionSet } from "../../python/game-verbs.js";
import type { Diagnostics, PpoSettings } from "../../python/ppo.js";
import type { TrainerWorker } from "../../python/worker.js";
import type { Attempt, Generator } from "./generator.js";

const BUCKETS = 2 ** 12;
const LEARNING: PpoSettings = {
  learning_rate: 0.003,
  optimism: 1,
  kl_weight: 0.02,
  entropy_weight: 0.02,
  epochs: 4,
};

/** A learned choice among the structured edits of a solution. */
export class EditGenerator implements Generator {
  readonly batch = { solutions: 32, attempts: 4 };
  readonly #worker: TrainerWorker;

  static async load(
    worker: TrainerWorker,
    { seed, learning }: { seed: number; learning?: Partial<PpoSettings> },
    signal: AbortSignal,
  ): Promise<EditGenerator> {
    await worker.call(
      "edit_policy.load",
      { buckets: BUCKETS, learning: { ...LEARNING, ...learning }, seed },
      signal,
    );
    return new EditGenerator(worker);
  }

  private constructor(worker: TrainerWorker) {
    this.#worker = worker;
  }

  async propose(references: readonly ReferenceSolution[], signal: AbortSignal): Promise<Attempt[][]> {
    const edits = references.map((reference) => editsOf(reference));
    const request = { action_sets: edits.map(actionsOf), attempts: this.batch.attempts };
    const { choices } = await this.#worker.call("edit_policy.sample", request, signal);
    return references.map((reference, index) =>
      (choices[index] ?? []).map((choice) => {
        const { at, kind, apply } = (edits[index] as Edit[])[choice] as Edit;
        // An edit that cannot be written has changed nothing, and is paid accordingly.
        return { reference, at, kind, steps: apply() ?? reference.steps };
      }),
    );
  }

  learn(rewards: readonly (readonly number[])[], signal: AbortSignal): Promise<Diagnostics> {
    return this.#worker.call("edit_policy.update", { rewards }, signal);
  }
}

/** The reference policy draws a kind and then one of its edits, as wrong quantities far outnumber the rest. */
function actionsOf(edits: readonly Edit[]): ActionSet {
  const counts = countsOf(edits.map(({ kind }) => kind));
  return {
    traits: edits.map((edit) => edit.traits().map((trait) => bucketOf(trait, BUCKETS))),
    reference: edits.map(({ kind }) => 1 / counts.size / (counts.get(kind) ?? 1)),
  };
}
