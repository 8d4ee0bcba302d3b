import type { ErrorCode } from "../../core/errors.js";
import type { Manifest } from "../manifest.js";
import type { ScoreRequest, StepScores } from "../scorer.js";

export interface RuntimeOptions {
  readonly folder: string;
  /** `auto`, `cpu`, `cuda` or `cuda:N`. */
  readonly device: string;
  /** onnxruntime takes one for each core by default. */
  readonly threads?: number;
  /** The size of the prefix cache. */
  readonly cacheBytes: number;
}

export interface Loaded {
  readonly manifest: Manifest;
  readonly device: string;
  /** Why `auto` did not get a GPU. */
  readonly fallback?: string;
}

export type Call = { readonly load: RuntimeOptions } | { readonly score: ScoreRequest };
export type Result<C extends Call> = C extends { load: unknown } ? Loaded : StepScores;

/** To the inference process. They travel in lists, so that siblings arrive together. */
export type Command = { readonly id: number } & (Call | { readonly cancel: true });

export type Reply = { readonly id: number } & (
  | { readonly result: Loaded | StepScores }
  | { readonly error: { readonly code: ErrorCode; readonly message: string } }
);
