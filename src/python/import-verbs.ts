import type { Architecture } from "../runtime/pack-tensors.js";

/** Linear layers with a ReLU between them, and the two outputs of the last that are compared, if it has several. */
export interface HeadRows {
  readonly layers: string[];
  readonly correct?: number;
  readonly incorrect?: number;
}

export interface Published {
  /** The config's `architectures`. */
  readonly classes: readonly string[];
  readonly architecture: Architecture;
  readonly parameters: number;
  readonly context_length: number;
  /** Empty if the tokenizer has none. */
  readonly bos: string;
  /** The commit, and the folder that files arrive in, for a model on the hub. */
  readonly revision: string | null;
  readonly downloads: string | null;
}

export interface ImportVerbs {
  /** Reads all but the weights. Code that comes with a model is never run. */
  "importer.load"(request: {
    source: string;
    revision?: string;
    tokenizer?: string;
    threads?: number;
  }): Published;
  "importer.chat"(request: { messages: readonly { role: string; content: string }[] }): { text: string };
  /** Each text comes in parts, which are encoded apart. */
  "importer.encode"(request: { texts: readonly (readonly string[])[] }): { ids: number[][] };
  "importer.download"(request: object): object;
  /** Writes the graph, its config and its tokenizer. Weights over 2 GB are external data whatever is asked. */
  "importer.export"(request: {
    folder: string;
    head: HeadRows;
    dtype: string;
    external_data: boolean;
  }): object;
  /** What PyTorch makes of the published weights, in float32. */
  "importer.score"(request: { head: HeadRows; ids: readonly number[]; read_at: readonly number[] }): {
    logits: number[];
  };
}
