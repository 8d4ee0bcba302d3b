/** How a player is updated: by PPO, towards reward - `kl_weight` × KL to its reference + `entropy_weight` × entropy. */
export interface PpoSettings {
  readonly learning_rate: number;
  /** 1 for OGDA, and 0 for plain Adam. */
  readonly optimism: number;
  readonly kl_weight: number;
  readonly entropy_weight: number;
  /** Gradient steps on each batch of play. */
  readonly epochs: number;
}

export interface Diagnostics {
  readonly kl: number;
  readonly entropy: number;
  readonly clip_fraction: number;
}

export interface Placement {
  /** `auto`, `cpu`, `cuda` or `cuda:N`. */
  readonly device: string;
  readonly threads?: number;
  readonly seed: number;
}
