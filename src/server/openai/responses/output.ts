import { type Item, newId } from "./items.js";

export type Emit = (type: string, fields: object) => void;

export interface CallPiece {
  readonly index?: number | null;
  readonly id?: string | null;
  readonly function?: { readonly name?: string | null; readonly arguments?: string | null } | null;
}

interface Draft {
  readonly place: { readonly item_id: string; readonly output_index: number };
  readonly call?: { readonly call_id: string; readonly name: string };
  /** A message's text, or a call's arguments. */
  text: string;
}

/** The output items of one response as they grow, with the events that tell of it. */
export class Output {
  readonly #emit: Emit;
  readonly #drafts = new Map<unknown, Draft>();

  constructor(emit: Emit) {
    this.#emit = emit;
  }

  addText(delta: string): void {
    const draft = this.#drafts.get("text") ?? this.#begin("text");
    draft.text += delta;
    this.#emit("response.output_text.delta", { ...draft.place, content_index: 0, delta, logprobs: [] });
  }

  addCall({ index, id, function: part }: CallPiece): void {
    // A reply that is not streamed numbers none of its calls.
    const key = index ?? id ?? Symbol();
    const draft =
      this.#drafts.get(key) ?? this.#begin(key, { call_id: id || newId("call"), name: part?.name ?? "" });
    const delta = part?.arguments ?? "";
    draft.text += delta;
    if (delta) this.#emit("response.function_call_arguments.delta", { ...draft.place, delta });
  }

  finish(status: string): Item[] {
    return [...this.#drafts.values()].map((draft) => {
      const { place, call, text } = draft;
      if (call) {
        this.#emit("response.function_call_arguments.done", { ...place, name: call.name, arguments: text });
      } else {
        this.#emit("response.output_text.done", { ...place, content_index: 0, text, logprobs: [] });
        this.#emit("response.content_part.done", { ...place, content_index: 0, part: partOf(text) });
      }
      const item = itemOf(draft, status);
      this.#emit("response.output_item.done", { output_index: place.output_index, item });
      return item;
    });
  }

  /** Each item's id, and the item as a later request would send it. */
  asInput(): [string, Item][] {
    return [...this.#drafts.values()].map(({ place, call, text }) => [
      place.item_id,
      call ? { type: "function_call", ...call, arguments: text } : { role: "assistant", content: text },
    ]);
  }

  #begin(key: unknown, call?: Draft["call"]): Draft {
    const place = { item_id: newId(call ? "fc" : "msg"), output_index: this.#drafts.size };
    const draft = { place, call, text: "" };
    this.#drafts.set(key, draft);
    this.#emit("response.output_item.added", {
      output_index: place.output_index,
      item: itemOf(draft, "in_progress"),
    });
    if (!call) this.#emit("response.content_part.added", { ...place, content_index: 0, part: partOf("") });
    return draft;
  }
}

function itemOf({ place: { item_id: id }, call, text }: Draft, status: string): Item {
  if (call) return { id, type: "function_call", status, ...call, arguments: text };
  return { id, type: "message", status, role: "assistant", content: text ? [partOf(text)] : [] };
}

function partOf(text: string): object {
  return { type: "output_text", text, annotations: [], logprobs: [] };
}
