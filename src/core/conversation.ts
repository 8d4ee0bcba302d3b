export interface TextTurn {
  readonly role: string;
  readonly content: string | readonly { readonly text: string }[];
}

/** An app's own request, which a solver answers in place of its usual prompt. */
export interface Conversation {
  /** As the solver's server is to be told it. */
  readonly model: string;
  /** As the app sent them, ending with a user's turn. */
  readonly messages: readonly TextTurn[];
  /** The other fields of a chat completion request, such as `top_p` and `stop`. */
  readonly settings: Readonly<Record<string, unknown>>;
  /** Leaves a model's thinking on, which a search otherwise turns off. */
  readonly thinks?: boolean;
}

export function textOf({ content }: TextTurn): string {
  return typeof content === "string" ? content : content.map((part) => part.text).join("\n");
}
