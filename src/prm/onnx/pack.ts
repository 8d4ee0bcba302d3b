import type { Piece } from "./piece.js";
import type { Computed } from "./prefix-cache.js";

/** Attention is dense, so memory and waste both grow with the square of this. */
const PACK_TOKENS = 256;
/**
 * Every new token is multiplied against the whole past, masked or not. Past this many tokens of other
 * paths' past, that waste costs more than a call of their own would.
 */
const FOREIGN_PAST_TOKENS = 384;

export interface Placed {
  readonly piece: Piece;
  /** In tokens, from the start of the past or of the new tokens. */
  readonly offset: number;
}

/** One call of the graph: new pieces from many paths, over the state of the pieces that they follow. */
export class Pack {
  readonly past = new Map<string, Placed & { readonly state: Float32Array }>();
  readonly fresh = new Map<string, Placed>();
  pastTokens = 0;
  freshTokens = 0;
  #foreignPastTokens = 0;

  /**
   * Takes as much as fits of a path whose first pieces are `known`, and returns the tokens that this added.
   * A piece that another path has already brought is not added again.
   */
  add(path: readonly Piece[], known: readonly Computed[]): number {
    const taken: Piece[] = [];
    let tokens = 0;
    for (const piece of path.slice(known.length)) {
      if (this.fresh.has(piece.key)) continue;
      if (this.freshTokens + tokens + piece.ids.length > PACK_TOKENS) break;
      taken.push(piece);
      tokens += piece.ids.length;
    }
    if (tokens === 0) return 0;

    const missing = known
      .map(({ state }, index) => ({ piece: path[index] as Piece, state }))
      .filter(({ piece }) => !this.past.has(piece.key));
    if (this.freshTokens > 0) {
      const foreign = missing.reduce((sum, { piece }) => sum + piece.ids.length, this.#foreignPastTokens);
      if (foreign > FOREIGN_PAST_TOKENS) return 0;
      this.#foreignPastTokens = foreign;
    }

    for (const { piece, state } of missing) {
      this.past.set(piece.key, { piece, state, offset: this.pastTokens });
      this.pastTokens += piece.ids.length;
    }
    for (const piece of taken) {
      this.fresh.set(piece.key, { piece, offset: this.freshTokens });
      this.freshTokens += piece.ids.length;
    }
    return tokens;
  }

  /** Where a piece's first token stands among the keys: the past, and then the new tokens. */
  column({ key }: Piece): number {
    return this.past.get(key)?.offset ?? this.pastTokens + (this.fresh.get(key) as Placed).offset;
  }
}
