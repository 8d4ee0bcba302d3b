import { LimitError } from "../../core/limits.js";

const SMALL_BYTES = 64 * 2 ** 10;
/** The rest is kept for small bodies, so that large ones cannot shut them out. */
const LARGE_SHARE = 7 / 8;

/** One request's part of the memory for bodies. */
export interface Holding {
  /** Throws if `bytes` more would not fit. A body that is alone always fits, so a retry can always succeed. */
  requireRoom(bytes: number): void;
  add(bytes: number): void;
  release(): void;
}

/** Bytes count as they arrive, so an upload that stalls holds only what it has sent. */
export class HeldBytes {
  readonly #limit: number;
  readonly #onChange: (total: number) => void;
  #total = 0;

  constructor(limit: number, onChange: (total: number) => void) {
    this.#limit = limit;
    this.#onChange = onChange;
  }

  open(): Holding {
    let own = 0;
    const change = (bytes: number): void => {
      own += bytes;
      this.#total += bytes;
      this.#onChange(this.#total);
    };
    const requireRoom = (bytes: number): void => {
      const room = own + bytes > SMALL_BYTES ? this.#limit * LARGE_SHARE : this.#limit;
      if (this.#total === own || this.#total + bytes <= room) return;
      const message = "The server has no memory free for this body. Try again shortly, or send less at once.";
      throw new LimitError("heldBytes", message, { retryAfter: 1 });
    };
    return {
      requireRoom,
      add(bytes) {
        requireRoom(bytes);
        change(bytes);
      },
      release: () => change(-own),
    };
  }
}
