import type { Tree } from "./network-verbs.js";
import type { Diagnostics, Learning, Placement } from "./ppo.js";

/** An evidence head, as plain numbers. */
export interface HeadWeights {
  readonly bias: number;
  readonly network: number;
  readonly evidence: readonly number[];
  readonly suspicion_bias: number;
  readonly traits: readonly number[];
}

/** Steps that go through the network together, each at its place in `tree`. No tree, if it is frozen. */
export interface StepGroup {
  readonly steps: readonly {
    readonly evidence: readonly number[];
    readonly sums: readonly (readonly number[])[];
  }[];
  readonly tree?: Tree;
  readonly places?: readonly number[];
  readonly labels?: readonly boolean[];
  /** Whether each one was generated, by the game or with formal labels. */
  readonly generated?: readonly boolean[];
  /** Taken off each step's logit in an update. */
  readonly offsets?: readonly number[];
}

/** The edits of one solution: each one's traits, and its chance under the reference policy. */
export interface Menu {
  readonly traits: readonly (readonly number[])[];
  readonly reference: readonly number[];
}

export interface GameVerbs {
  /** With no layers to train, the network is not loaded, and `resting_logit` stands for what it would say. */
  "critic.load"(
    request: Placement & {
      source: string;
      head: HeadWeights;
      train_layers: number;
      resting_logit: number;
      learning: Learning;
      consistency_weight: number;
      rates: { network: number; evidence: number };
    },
  ): { device: string };
  "critic.score"(request: { groups: readonly StepGroup[] }): { logits: number[] };
  /** In each of `restyled`, every step is followed by itself in another style. */
  "critic.update"(request: {
    groups: readonly StepGroup[];
    restyled: readonly StepGroup[];
  }): Diagnostics & { cross_entropy: number };
  "critic.head"(request: object): HeadWeights;
  "critic.export"(request: { folder: string }): object;

  "editor.load"(request: { buckets: number; learning: Learning; seed: number }): object;
  "editor.sample"(request: { menus: readonly Menu[]; attempts: number }): { choices: number[][] };
  "editor.update"(request: { rewards: readonly (readonly number[])[] }): Diagnostics;
}
