import { createHash } from "node:crypto";

/** Half a CPU's pack, so that packs fill well however long the steps are. */
const PIECE_TOKENS = 128;

/** The unit of work and of caching: a step, the problem, or part of a long one. */
export interface Piece {
  /** Stands for the model and for every token up to the end of this piece. */
  readonly key: string;
  readonly parent: Piece | null;
  readonly ids: readonly number[];
  /** Of the first token. */
  readonly position: number;
  readonly endsStep: boolean;
}

export function toPieces(model: string, problem: readonly number[], steps: readonly number[][]): Piece[] {
  const pieces: Piece[] = [];
  let position = 0;
  for (const [index, segment] of [problem, ...steps].entries()) {
    for (let start = 0; start < segment.length; start += PIECE_TOKENS) {
      const ids = segment.slice(start, start + PIECE_TOKENS);
      const parent = pieces.at(-1) ?? null;
      const key = createHash("sha256")
        .update(parent?.key ?? model)
        .update(Uint32Array.from(ids))
        .digest("base64");
      pieces.push({
        key,
        parent,
        ids,
        position,
        endsStep: index > 0 && start + ids.length === segment.length,
      });
      position += ids.length;
    }
  }
  return pieces;
}
