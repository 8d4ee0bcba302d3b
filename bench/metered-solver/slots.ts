interface Slot {
  readonly id: number;
  readonly tokens: readonly number[];
}

/**
 * Gives each call the idle slot of llama-server's that has cached most of its path. The server's own choice goes by
 * the share of a prompt that matches, so that the chat template alone lets a step take another problem's slot.
 */
export class Slots {
  /** The least recently used first. */
  readonly #idle: Slot[];

  constructor(count: number) {
    this.#idle = Array.from({ length: count }, (_, id) => ({ id, tokens: [] }));
  }

  /** The first `asked` tokens are the problem's. With no slot idle, the server chooses. */
  take(tokens: readonly number[], asked: number): { id?: number; release(written: readonly number[]): void } {
    const matches = this.#idle.map((slot) => sharedLength(slot.tokens, tokens));
    const longest = Math.max(asked, ...matches);
    const [slot] = this.#idle.splice(Math.max(0, matches.indexOf(longest)), 1);
    return {
      id: slot?.id,
      release: (written) => slot && this.#idle.push({ id: slot.id, tokens: [...tokens, ...written] }),
    };
  }
}

function sharedLength(a: readonly number[], b: readonly number[]): number {
  const end = a.findIndex((token, at) => token !== b[at]);
  return end < 0 ? a.length : end;
}
