interface Claim {
  readonly want: number;
  readonly enough: () => number;
  readonly grant: (tokens: number) => void;
}

/**
 * A hard limit on solver output. A call reserves its tokens before it starts and returns what it did not use, so
 * calls that overlap cannot overspend. When tokens are short, calls wait their turn: equal shares would cut
 * every sample and finish none.
 */
export class TokenBudget {
  /** Whether the limit has cost the search anything. */
  reached = false;
  #free: number;
  #reserved = 0;
  readonly #queue: Claim[] = [];

  constructor(maxTokens = Number.POSITIVE_INFINITY) {
    this.#free = maxTokens;
  }

  /** Tokens not known to be spent, the reserved ones included. */
  get left(): number {
    return this.#free + this.#reserved;
  }

  /** Reserves all of `tokens` at once, or nothing. */
  tryReserve(tokens: number): boolean {
    if (this.#queue.length > 0 || tokens > this.#free) return false;
    this.#take(tokens);
    return true;
  }

  /**
   * Reserves up to `want` tokens as soon as `enough()` are free. Once no running call can return any, it gives
   * whatever is left, which may be 0.
   */
  reserve(want: number, enough: () => number): Promise<number> {
    return new Promise((grant) => {
      this.#queue.push({ want, enough, grant });
      // Siblings join the queue before the first of them is served, so that it does not take their share.
      queueMicrotask(() => this.#serve());
    });
  }

  release(reserved: number, spent: number): void {
    this.#reserved -= reserved;
    this.#free = Math.max(0, this.#free + reserved - spent);
    this.#serve();
  }

  #serve(): void {
    for (let claim = this.#queue[0]; claim; claim = this.#queue[0]) {
      const least = Math.min(claim.want, claim.enough());
      if (least > this.#free && this.#reserved > 0) return;
      const share = Math.floor(this.#free / this.#queue.length);
      const tokens = Math.min(claim.want, this.#free, Math.max(least, share));
      this.#queue.shift();
      this.#take(tokens);
      claim.grant(tokens);
    }
  }

  #take(tokens: number): void {
    this.#free -= tokens;
    this.#reserved += tokens;
  }
}
