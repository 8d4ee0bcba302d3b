/** What a request asks to have continued. */
export interface Turn {
  readonly prompt: string;
  /** The start of the assistant's reply, or nothing. */
  readonly prefill: string;
  readonly temperature: number;
}

/** How many times this search has been at a place before. Each call counts as a visit. */
export type Visit = (place: string) => number;

/** What writes the metered solver's replies. Tokens are given as their texts. */
export interface Model {
  /** The end-of-text token is an empty one. It is read only as far as it is needed. */
  write(turn: Turn, visit: Visit): AsyncIterable<string> | Iterable<string>;
}
